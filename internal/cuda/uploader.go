package cuda

import "cmp"

// An Uploader copies from pinned buffers on a stream of its own, so that the
// next upload is under way while the Context's stream runs kernels:
//
//	host     Fill 0  Fill 1    Fill 0
//	uploads          Send 0    Send 1    Send 0
//	kernels                    Use 0     Use 1
type Uploader struct {
	context *Context
	stream  handle
	slots   [2]slot
}

// A slot is a pinned buffer. Its events say when that, and the device memory that it goes to, are free again.
type slot struct {
	pinned     []byte
	sent, used handle
}

// NewUploader returns an Uploader whose two buffers have so many bytes each. It must be closed, even after an error.
func (c *Context) NewUploader(bytes int) (u *Uploader, err error) {
	u = &Uploader{context: c}
	create := func(h *handle, name string, call func(int) (handle, status), flags int) {
		if err == nil {
			*h, err = c.get(name, func() (handle, status) { return call(flags) })
		}
	}
	create(&u.stream, "cuStreamCreate", api.streamCreate, streamDefault)
	for i := range u.slots {
		s := &u.slots[i]
		create(&s.sent, "cuEventCreate", api.eventCreate, eventDisableTiming)
		create(&s.used, "cuEventCreate", api.eventCreate, eventDisableTiming)
		if err == nil {
			err = c.do("cuMemAllocHost", func() (result status) {
				s.pinned, result = api.memAllocHost(bytes)
				return result
			})
		}
	}
	return u, err
}

// Send has fill write a slot's buffer, once its last upload is over, and queues the
// upload of as many bytes as fill returns. That waits for the work that is queued now,
// so it comes after the slot's last use and before the other slot's.
func (u *Uploader) Send(slot int, dst uint64, fill func(pinned []byte) int) error {
	c, s := u.context, &u.slots[slot]
	if err := c.do("cuEventSynchronize", func() status { return api.eventSynchronize(s.sent) }); err != nil {
		return err
	}
	filled := s.pinned[:fill(s.pinned)]
	return c.doAll(
		namedCall{"cuEventRecord", func() status { return api.eventRecord(s.used, c.stream) }},
		namedCall{"cuStreamWaitEvent", func() status { return api.streamWaitEvent(u.stream, s.used) }},
		namedCall{"cuMemcpyHtoDAsync", func() status { return api.memcpyHtoDAsync(dst, filled, u.stream) }},
		namedCall{"cuEventRecord", func() status { return api.eventRecord(s.sent, u.stream) }},
	)
}

// Use makes the work that is queued from now on wait for a slot's upload.
func (u *Uploader) Use(slot int) error {
	return u.context.do("cuStreamWaitEvent", func() status { return api.streamWaitEvent(u.context.stream, u.slots[slot].sent) })
}

// Close waits for the uploads, and gives everything up even after a failure.
func (u *Uploader) Close() (err error) {
	end := func(name string, h handle, call func(handle) status) {
		if h != nil {
			err = cmp.Or(err, u.context.do(name, func() status { return call(h) }))
		}
	}
	end("cuStreamSynchronize", u.stream, api.streamSynchronize)
	for _, s := range u.slots {
		end("cuEventDestroy", s.sent, api.eventDestroy)
		end("cuEventDestroy", s.used, api.eventDestroy)
		if s.pinned != nil {
			err = cmp.Or(err, u.context.do("cuMemFreeHost", func() status { return api.memFreeHost(s.pinned) }))
		}
	}
	end("cuStreamDestroy", u.stream, api.streamDestroy)
	return err
}

type namedCall struct {
	name string
	call func() status
}

// doAll stops at the first failure.
func (c *Context) doAll(calls ...namedCall) error {
	for _, each := range calls {
		if err := c.do(each.name, each.call); err != nil {
			return err
		}
	}
	return nil
}
