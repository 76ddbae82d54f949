// Record holds a change to the bits and the speed of every CPU operation. It
// calls only the public API, so that it builds at any later revision.
//
// With -write it records checksums in testdata, which its test compares. With
// -against it times this build beside another; "make compare" makes both.
package main

import (
	"flag"
	"log"
	"os"
	"path/filepath"
	"regexp"

	"github.com/cumulus/cumulus/internal/isa"
)

func main() {
	log.SetFlags(0)
	write := flag.String("write", "", "write the checksums to `directory`")
	against := flag.String("against", "", "time this build beside the `program` that is another")
	only := flag.String("only", "", "time only the calls whose names match this `regexp`")
	serves := flag.Bool("serve", false, "time calls on request, for -against")
	flag.Parse()
	pattern, err := regexp.Compile(*only)
	switch {
	case err != nil:
	case *write != "":
		err = writeChecksums(*write)
	case *against != "":
		err = compareTimes([2]string{*against, os.Args[0]}, pattern)
	case *serves:
		err = serve(pattern)
	default:
		flag.Usage()
	}
	if err != nil {
		log.Fatal("record: ", err)
	}
}

func checksumFile(dir string, level isa.Level) string {
	return filepath.Join(dir, level.String()+".txt")
}

func writeChecksums(dir string) error {
	for level := range recordedLevels {
		if err := os.WriteFile(checksumFile(dir, level), []byte(checksums(level)), 0o644); err != nil {
			return err
		}
	}
	return nil
}
