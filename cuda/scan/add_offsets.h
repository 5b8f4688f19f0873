// Makes a scan of any length out of a kernel that scans one block's worth, as rungs 1 and 2 do.
//
// Scan each piece and keep its total. Scan those totals in the same way. Then add to each piece
// the total of all the pieces before it. Every item is read twice and written twice.
#pragma once

enum { PIECE = 512 };

typedef void piece_scan(const unsigned *in, unsigned *out, int64_t n, unsigned *totals);

__global__ void add_offsets(unsigned *out, int64_t n, const unsigned *scanned_totals) {
    int64_t i = (int64_t)blockIdx.x * PIECE + threadIdx.x;
    if (blockIdx.x > 0 && i < n) out[i] += scanned_totals[blockIdx.x - 1];
}

static void scan_in_pieces(piece_scan *kernel, int threads, const unsigned *in, unsigned *out,
                           int64_t n, unsigned *totals) {
    unsigned pieces = lab_blocks(n, PIECE);
    kernel<<<pieces, threads>>>(in, out, n, totals);
    if (pieces == 1) return;
    scan_in_pieces(kernel, threads, totals, totals, pieces, totals + pieces);
    add_offsets<<<pieces, PIECE>>>(out, n, totals);
}
