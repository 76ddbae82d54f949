package gpu

// SetPieceBytes changes the size of the pieces that Eval uploads, until restore is called.
func SetPieceBytes(bytes int) (restore func()) {
	before := pieceBytes
	pieceBytes = bytes
	return func() { pieceBytes = before }
}

// Evaluates reports whether Eval has a function for the operation with the given name.
func Evaluates(name string) bool { return twins()[name] != nil }
