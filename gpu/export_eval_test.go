package gpu

// SetPieceBytes changes the size of the pieces that Eval uploads, until restore is called.
func SetPieceBytes(bytes int) (restore func()) {
	before := pieceBytes
	pieceBytes = bytes
	return func() { pieceBytes = before }
}
