package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// assemble returns the word of each instruction, by an assembler that knows only the first ARMv8-A.
func assemble(t *testing.T, instructions []string) (words []string) {
	assembler, err := exec.LookPath(cmp.Or(os.Getenv("LLVM_MC"), "llvm-mc"))
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	command := exec.Command(assembler, "-triple=aarch64", "-show-encoding")
	command.Stdin = strings.NewReader(strings.Join(instructions, "\n"))
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %.2000s", err, output)
	}
	for _, b := range regexp.MustCompile(`\[0x(..),0x(..),0x(..),0x(..)\]`).FindAllStringSubmatch(string(output), -1) {
		words = append(words, fmt.Sprint("0x", b[4], b[3], b[2], b[1]))
	}
	if len(words) != len(instructions) {
		t.Fatalf("%d instructions gave %d words", len(instructions), len(words))
	}
	return words
}

func TestEveryWordIsTheInstructionInItsComment(t *testing.T) {
	paths, _ := filepath.Glob("../*/vector_arm64.s")
	var words, instructions []string
	isUsed := map[string]bool{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range regexp.MustCompile(`WORD +\$(\w+) *(?:// )?((\w*).*)`).FindAllStringSubmatch(string(text), -1) {
			words, instructions, isUsed[line[3]] = append(words, line[1]), append(instructions, line[2]), true
		}
	}
	for mnemonic := range encodings {
		if !isUsed[mnemonic] {
			t.Errorf("no kernel uses %s", mnemonic)
		}
	}
	for i, want := range assemble(t, instructions) {
		if words[i] != want {
			t.Fatalf("%s is %s, not %s", instructions[i], want, words[i])
		}
	}
}
