# From a results.csv: each row that has a raw loop beside it.
$3 == "ok" { ns[$1, $2] = $5; cases[++rows] = $1; names[rows] = $2 }
END {
    printf "%-24s %-12s %9s %9s %6s\n", "case", "library", "wrapped", "raw", "ratio"
    for (row = 1; row <= rows; row++) {
        wrapped = ns[cases[row], names[row]]
        raw = ns[cases[row], (names[row] == "fcontext" ? "boost" : names[row]) "-raw"]
        if (raw)
            printf "%-24s %-12s %9.1f %9.1f %6.2f%s\n", cases[row], names[row], wrapped, raw,
                wrapped / raw, (wrapped > 1.25 * raw ? "  over 25%" : "")
    }
}
