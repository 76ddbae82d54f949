package gpu_test

import (
	"errors"
	"fmt"
	"log"

	gonum "gonum.org/v1/gonum/mat"

	"github.com/cumulus/cumulus/gpu"
	"github.com/cumulus/cumulus/mat"
)

func ExampleOpen() {
	d, err := gpu.Open(0)
	if errors.Is(err, gpu.ErrUnavailable) {
		fmt.Println("staying on the CPU:", err)
		return
	}
	fmt.Println(mat.Must(gpu.Zeros[float32](d, 3, 4)))
	if err := d.Close(); err != nil { // frees the array too
		log.Fatal(err)
	}
	// Output: float32[3 4] on gpu:0
}

func ExampleUpload() {
	d := mat.Must(gpu.Open(0))
	defer d.Close() //nolint:errcheck // Download has reported any fault

	table := gonum.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 6})
	column := mat.Must(gpu.Upload(d, table.ColView(1)))
	fmt.Println(column, mat.Must(column.Download(nil)).Data())
	// Output: float64[2 1] on gpu:0 [2 5]
}

func ExampleDense_Free() {
	d := mat.Must(gpu.Open(0))
	defer d.Close() //nolint:errcheck // Item has reported any fault

	a := mat.Must(gpu.Upload(d, mat.Vector([]int32{10, 20, 30})))
	last := mat.Must(a.Slice(0, 2, 3))
	_ = a.Free()
	fmt.Println(last.Item())
	fmt.Println(a.Item(0))
	// Output:
	// 30 <nil>
	// 0 gpu.Item: the array has been freed
}

func ExampleWrap() {
	d := mat.Must(gpu.Open(0))
	defer d.Close() //nolint:errcheck // Download has reported any fault

	// The memory could as well be another CUDA library's.
	owner := mat.Must(gpu.Upload(d, mat.Vector([]float32{1, -2})))
	bits := mat.Must(gpu.Wrap[int32](d, owner.Ptr(), 2))
	fmt.Printf("%x\n", mat.Must(bits.Download(nil)).Data())
	_ = owner.Free() // not before the borrower is done
	// Output: [3f800000 -40000000]
}
