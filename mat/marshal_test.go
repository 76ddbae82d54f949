package mat_test

import (
	"bytes"
	"encoding"
	"encoding/gob"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	kit "github.com/cumulus/cumulus/internal/testkit"
	"github.com/cumulus/cumulus/mask"
	"github.com/cumulus/cumulus/mat"
)

type storable interface {
	json.Marshaler
	json.Unmarshaler
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

func unhex(text string) []byte { return mat.Must(hex.DecodeString(strings.ReplaceAll(text, " ", ""))) }

// samples are what users have stored. They must always be read, and never be edited.
var samples = []struct {
	value, empty storable
	json, binary string
}{
	{
		mat.Must(mat.New([]float64{0.1, math.Copysign(0, -1), math.Inf(-1), 1e300}, 2, 2)), new(mat.Dense[float64]),
		`{"dtype":"float64","shape":[2,2],"data":[0.1,-0.0,"-Infinity",1e+300]}`,
		"434d4c53 01 00 02 00 0200000000000000 0200000000000000 9a9999999999b93f 0000000000000080 000000000000f0ff 9c7500883ce4377e",
	},
	{
		mat.Vector([]float32{0.1, math.Float32frombits(0x7fc00000), float32(math.Inf(1))}), new(mat.Dense[float32]),
		`{"dtype":"float32","shape":[3],"data":[0.1,"NaN","Infinity"]}`, "434d4c53 01 01 01 00 0300000000000000 cdcccc3d 0000c07f 0000807f",
	},
	{mat.Scalar(mat.NewFloat16(1.5)), new(mat.Dense[mat.Float16]), `{"dtype":"float16","shape":[],"data":[1.5]}`, "434d4c53 01 02 00 00 003e"},
	{mat.Scalar(mat.NewBFloat16(1.5)), new(mat.Dense[mat.BFloat16]), `{"dtype":"bfloat16","shape":[],"data":[1.5]}`, "434d4c53 01 03 00 00 c03f"},
	{
		mat.Must(mat.Zeros[int32](0, 3)), new(mat.Dense[int32]),
		`{"dtype":"int32","shape":[0,3],"data":[]}`, "434d4c53 01 04 02 00 0000000000000000 0300000000000000",
	},
	{
		mat.Vector([]int64{-2, 1<<53 + 1}), new(mat.Dense[int64]),
		`{"dtype":"int64","shape":[2],"data":[-2,"9007199254740993"]}`, "434d4c53 01 05 01 00 0200000000000000 feffffffffffffff 0100000000002000",
	},
	{
		mat.Must(mask.New([]bool{true, false, true}, 3)), new(mask.Dense),
		`{"dtype":"bool","shape":[3],"data":[true,false,true]}`, "434d4c53 01 06 01 00 0300000000000000 0500000000000000",
	},
}

func TestTheStoredFormsDoNotChange(t *testing.T) {
	for _, s := range samples {
		if got := string(mat.Must(json.Marshal(s.value))); got != s.json {
			t.Errorf("got %s, want %s", got, s.json)
		}
		if got := mat.Must(s.value.MarshalBinary()); !bytes.Equal(got, unhex(s.binary)) {
			t.Errorf("got %x, want %s", got, s.binary)
		}
		var indented bytes.Buffer
		_ = json.Indent(&indented, []byte(s.json), "", " ")
		if err := json.Unmarshal(indented.Bytes(), s.empty); err != nil || !bytes.Equal(mat.Must(s.empty.MarshalBinary()), unhex(s.binary)) {
			t.Errorf("%s gives %v and error %v", s.json, s.empty, err)
		}
		if err := s.empty.UnmarshalBinary(unhex(s.binary)); err != nil || string(mat.Must(s.empty.MarshalJSON())) != s.json {
			t.Errorf("%s gives %v and error %v", s.binary, s.empty, err)
		}
	}
}

func TestFieldsSurviveJSONAndGob(t *testing.T) {
	type model struct {
		ByValue   mat.Dense[int64]
		Mask      *mask.Dense
		Left, Out *mat.Dense[float32]
	}
	want := model{ByValue: *mat.Vector([]int64{math.MinInt64}), Mask: mat.Must(mask.Ones(70)), Left: new(mat.Dense[float32])}
	var fromJSON, fromGob model
	var file bytes.Buffer
	for _, err := range []error{json.Unmarshal(mat.Must(json.Marshal(want)), &fromJSON), gob.NewEncoder(&file).Encode(want), gob.NewDecoder(&file).Decode(&fromGob)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if fmt.Sprint(fromJSON) != fmt.Sprint(want) || fmt.Sprint(fromGob) != fmt.Sprint(want) {
		t.Errorf("got %v and %v, want %v", fromJSON, fromGob, want)
	}
}

func TestBadStoredFormsLeaveTheArrayAlone(t *testing.T) {
	a := mat.Vector([]int32{7})
	fromJSON := func(text string) error { return a.UnmarshalJSON([]byte(text)) }
	fromBinary := func(text string) error { return a.UnmarshalBinary(unhex(text)) }
	kit.CheckRefusals(t,
		kit.Refused(fromJSON("{}"), mat.ErrArgument, `mat.UnmarshalJSON: the dtype is ""`),
		kit.Refused(fromJSON("[1]"), mat.ErrArgument, "an array is an object"),
		kit.Refused(fromJSON(`{"dtype":"int32","data":[1]}`), mat.ErrArgument, "both be lists"),
		kit.Refused(fromJSON(`{"dtype":"int32","shape":[-1],"data":[]}`), mat.ErrArgument, `"-1" for a length`),
		kit.Refused(fromJSON(`{"dtype":"int32","shape":[100000000],"data":[1]}`), mat.ErrArgument, "has 100000000 elements"),
		kit.Refused(fromJSON(`{"dtype":"int32","shape":[2],"data":[1,null]}`), mat.ErrArgument, "the element at [1] is null"),
		kit.Refused(fromJSON(`{"dtype":"int32","shape":[2],"data":[[1,2]]}`), mat.ErrArgument, "the element at [0]"),
		kit.Refused(fromJSON(`{"dtype":"int32","shape":[],"data":[2147483648]}`), mat.ErrArgument, "no int32"),
		kit.Refused(fromJSON(samples[0].json), mat.ErrRange, "int32 cannot hold 0.1"),
		kit.Refused(fromBinary(samples[5].binary), mat.ErrRange, "int32 cannot hold 9007199254740993, the element at [1]"),
		kit.Refused(fromBinary("7b7d"), mat.ErrArgument, "begins with"),
		kit.Refused(fromBinary("434d4c53 02 04 00 00 01000000"), mat.ErrArgument, "version 2"),
		kit.Refused(fromBinary("434d4c53 01 07 00 00 01000000"), mat.ErrArgument, "no element type"),
		kit.Refused(fromBinary("434d4c53 01 04 00 00 01000000 00"), mat.ErrArgument, "1 bytes follow"),
		kit.Refused(fromBinary("434d4c53 01 06 00 00 0200000000000000"), mat.ErrArgument, "bits set past"),
		kit.Refused(fromBinary("434d4c53 01 04 01 00 0000001000000000"), io.ErrUnexpectedEOF, "takes 1073741824 bytes"),
		kit.Refused(fromBinary("434d4c53 01 04 01 00 ffffffffffffffff"), mat.ErrTooLarge, "does not fit"),
		kit.Refused((*mat.Dense[int32])(nil).UnmarshalBinary(nil), mat.ErrArgument, "nil"),
	)
	if err := fromJSON("null"); err != nil || !slices.Equal(a.Data(), []int32{7}) {
		t.Errorf("got %v and error %v", a, err)
	}
	if err := fromJSON(samples[6].json); err != nil || !slices.Equal(a.Data(), []int32{1, 0, 1}) {
		t.Errorf("from a mask: got %v and error %v", a, err)
	}
}

func FuzzUnmarshal(f *testing.F) {
	for _, s := range samples {
		f.Add([]byte(s.json))
		f.Add(unhex(s.binary))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, s := range samples {
			if s.empty.UnmarshalJSON(data) != nil && s.empty.UnmarshalBinary(data) != nil {
				continue
			}
			text := mat.Must(s.empty.MarshalJSON())
			if err := s.empty.UnmarshalJSON(text); err != nil || !bytes.Equal(mat.Must(s.empty.MarshalJSON()), text) {
				t.Fatalf("%s reads back as %v, with error %v", text, s.empty, err)
			}
		}
	})
}

func ExampleDense_MarshalJSON() {
	a := mat.Must(mat.New([]float64{1, 2.5, math.NaN(), 4}, 2, 2))
	fmt.Println(string(mat.Must(json.Marshal(a))))
	// Output: {"dtype":"float64","shape":[2,2],"data":[1,2.5,"NaN",4]}
}
