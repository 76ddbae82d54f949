package npy_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"log"

	"github.com/cumulus/cumulus/mat"
	"github.com/cumulus/cumulus/npy"
)

func Example() {
	var file bytes.Buffer
	if err := npy.Write(&file, mat.Must(mat.New([]int32{1, 2, 3, 4}, 2, 2))); err != nil {
		log.Fatal(err)
	}
	a, err := npy.Read[float64](&file)
	fmt.Printf("%.1f %v\n", a, err)
	// Output:
	// [[1.0 2.0]
	//  [3.0 4.0]] <nil>
}

// An .npz file is a zip archive with an .npy file for each array.
func Example_npz() {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	if err := npy.Write(mat.Must(archive.Create("weights.npy")), mat.Vector([]float32{0.5, 2})); err != nil {
		log.Fatal(err)
	}
	if err := archive.Close(); err != nil {
		log.Fatal(err)
	}

	members := mat.Must(zip.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len())))
	weights, err := npy.Read[float32](mat.Must(members.Open("weights.npy")))
	fmt.Println(weights.Data(), err)
	// Output: [0.5 2] <nil>
}

func ExamplePieces() {
	var file bytes.Buffer
	if err := npy.Write(&file, mat.Must(mat.Arange[int64](5))); err != nil {
		log.Fatal(err)
	}
	for piece, err := range npy.Pieces[int64](&file, 2) {
		fmt.Println(piece, err)
	}
	// Output:
	// [0 1] <nil>
	// [2 3] <nil>
	// [4] <nil>
}
