package arrowconv

import (
	"fmt"
	"reflect"
)

// A failure has a message of its own, and wraps a sentinel.
type failure struct {
	message  string
	sentinel error
}

func (f *failure) Error() string { return f.message }
func (f *failure) Unwrap() error { return f.sentinel }

func fail(sentinel error, format string, args ...any) error {
	return &failure{fmt.Sprintf(format, args...), sentinel}
}

// nameError gives *err, if there is one, the name of the function that the user called.
func nameError(op string, err *error) {
	if *err != nil {
		*err = fmt.Errorf("arrowconv.%s: %w", op, *err)
	}
}

func isNil(argument any) bool {
	v := reflect.ValueOf(argument)
	return argument == nil || v.Kind() == reflect.Pointer && v.IsNil()
}
