package gpu

// copy queues the copying of src, broadcast to dst's shape, to dst. They have one kind.
func (c *call) copy(dst, src view) {}
