// The integer intrinsics. Each line has one result, and a digest of results on awkward words.
#include "show.h"

__device__ const unsigned WORDS[] = {0,          1,          5,          31,
                                     32,         0x7fffffff, 0x80000000, 0xffffffff,
                                     0x80ff7f01, 0x00812345, 0x7f80017e, 0x12345678};

#define TRY(...)                                                                                   \
    {                                                                                              \
        unsigned digest = 0;                                                                       \
        unsigned long long last = 0;                                                               \
        for (int i = 0; i < 12 * 12 * 12; i++) {                                                   \
            [[maybe_unused]] unsigned a = WORDS[i % 12], b = WORDS[(i / 12 + 11) % 12];            \
            [[maybe_unused]] unsigned c = WORDS[(i / 144 + 3) % 12];                               \
            [[maybe_unused]] unsigned long long ab = (unsigned long long)a << 32 | b;              \
            last = __VA_ARGS__;                                                                    \
            digest = stir(stir(digest, (unsigned)last), (unsigned)(last >> 32));                   \
        }                                                                                          \
        printf("%s: %#llx, digest %08x\n", #__VA_ARGS__, last, digest);                            \
    }
#define PARTS(name) TRY(name##2(a, b)) TRY(name##4(a, b))

__global__ void intrinsics() {
    TRY(__popc(a));
    TRY(__popcll(ab));
    TRY(__ffs(a));
    TRY(__ffsll(ab));
    TRY(__clz(a));
    TRY(__clzll(ab));
    TRY(__brev(a));
    TRY(__brevll(ab));
    TRY(__byte_perm(a, b, c & 0x7777));
    TRY(__fns(a, b % 32, (int)(c % 7) - 3));
    TRY(__funnelshift_l(a, b, c));
    TRY(__funnelshift_lc(a, b, c));
    TRY(__funnelshift_r(a, b, c));
    TRY(__funnelshift_rc(a, b, c));
    TRY(__mulhi((int)a, (int)b));
    TRY(__umulhi(a, b));
    TRY(__mul24(a, b));
    TRY(__umul24(a, b));
    TRY(__mul64hi(ab, ~ab + c));
    TRY(__umul64hi(ab, ~ab + c));
    TRY(__hadd((int)a, (int)b));
    TRY(__rhadd(a, b));
    TRY(__uhadd(a, b));
    TRY(__urhadd(a, b));
    TRY(__sad(a, b, c));
    TRY(__usad(a, b, c));
    TRY(__dp4a(a, b, c));
    TRY(__dp4a((int)a, (int)b, (int)c));
    TRY(__vsadu4(a, b));
    PARTS(__vadd);
    PARTS(__vsub);
    PARTS(__vaddus);
    PARTS(__vsubus);
    PARTS(__vaddss);
    PARTS(__vsubss);
    PARTS(__vavgu);
    PARTS(__vhaddu);
    PARTS(__vcmpeq);
    PARTS(__vcmpne);
    PARTS(__vcmpltu);
    PARTS(__vcmples);
    PARTS(__vcmpgts);
    PARTS(__vcmpgeu);
    PARTS(__vminu);
    PARTS(__vmaxs);
    PARTS(__vabsdiffu);
    PARTS(__vabsdiffs);
}

int main() {
    intrinsics<<<1, 1>>>();
    finish();
}
