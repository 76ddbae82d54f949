//go:build !nogpu && !cuda && linux && (amd64 || arm64)

package cuda

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

// header returns cuda.h, which the binding is written against but not compiled with.
func header(t *testing.T) string {
	path := os.Getenv("CUMULUS_CUDA_HEADER")
	if path == "" {
		t.Skip("CUMULUS_CUDA_HEADER is not set, as it is by make gpu-verify")
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestSymbolsAreThoseTheHeaderMapsTo(t *testing.T) {
	text := header(t)
	for symbol := range new(binding).symbols() {
		name := strings.TrimSuffix(symbol, "_v2")
		want := name
		if mapped := regexp.MustCompile(`#define ` + name + `\s+(?:__CUDA_API_PT\w+\()?(\w+)`).FindStringSubmatch(text); mapped != nil {
			want = mapped[1]
		}
		if symbol != want || !strings.Contains(text, "CUresult CUDAAPI "+name+"(") {
			t.Errorf("%s is bound, where cuda.h has %s or nothing", symbol, want)
		}
	}
}

func TestConstantsAreTheHeaders(t *testing.T) {
	text := header(t)
	for name, value := range map[string]int{
		"CUDA_SUCCESS": int(success), "CUDA_ERROR_OUT_OF_MEMORY": int(errorOutOfMemory),
		"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR": attributeMajor,
		"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR": attributeMinor,
		"CUDA_VERSION":                          minVersion,
		"CU_EVENT_DISABLE_TIMING":               eventDisableTiming,
		"CU_STREAM_DEFAULT":                     streamDefault,
		"CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT": launchParamBufferPointer,
		"CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT":    launchParamBufferSize,
	} {
		if !regexp.MustCompile(fmt.Sprintf(`\b%s[ =]+(%d|0x0*%[2]x)\b`, name, value)).MatchString(text) {
			t.Errorf("%s is not %d in cuda.h", name, value)
		}
	}
}
