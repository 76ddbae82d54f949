# Sets the benchmarks against the goals in docs/gpu-kernels.md. It reads the output of
# rivals.py, and then that of the benchmarks. A missed goal is not a failure.

BEGIN { tallColumns = 1024 } # the widest table that counts as tall

function verdict(name, figure, goal, met) {
	printf "%-40s %-24s %-12s %s\n", name, figure, goal, met ? "met" : "MISSED"
}

function against(name, library, times) {
	if ((library, name) in rival) {
		ratio = rival[library, name] / nanoseconds[name]
		verdict(name, sprintf("%.2fx %s", ratio, library), times "x", ratio >= times)
	}
}

$1 == "PyTorch" || $1 == "CuPy" { rival[$1, $2] = $3 }

/^Benchmark/ && $4 == "ns/op" {
	name = $1
	sub(/^BenchmarkWorkloads\//, "", name)
	sub(/-[0-9]+$/, "", name)
	names[++benchmarks] = name
	nanoseconds[name] = $3
	rate[name] = $5
}

END {
	copy = rate["DeviceCopy/float32"]
	if (!copy) {
		print "the benchmarks have no device-to-device copy"
		exit 1
	}
	for (i = 1; i <= benchmarks; i++) {
		name = names[i]
		if (name ~ /^SmallCall/)
			verdict(name, sprintf("%.1f us", nanoseconds[name] / 1000), "under 10 us", nanoseconds[name] < 10000)
		else if (name !~ /^(DeviceCopy|MatMul|Conv1D)/) # products are bound by arithmetic
			verdict(name, sprintf("%.0f%% of the copy", 100 * rate[name] / copy), "85%", rate[name] >= 0.85 * copy)
		if (name == "CumSum/float32/lane") {
			against(name, "PyTorch", 1)
			against(name, "CuPy", 1)
		} else if (name !~ /Cum/)
			against(name, "PyTorch", 1)
		else if (name !~ /^CumSum/ || (split(name, parts, "=") > 1 && parts[2] + 0 <= tallColumns))
			against(name, "PyTorch", 3)
	}
}
