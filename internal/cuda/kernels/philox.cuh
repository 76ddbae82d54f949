// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011).
#pragma once

struct RandomWords {
  uint32 a, b, c, d;

  DEVICE uint32 at(int i) const { return i < 2 ? (i == 0 ? a : b) : (i == 2 ? c : d); }
};

// philox returns the block whose counter ends in the words 0 and stream.
DEVICE RandomWords philox(uint64 key, uint64 counter, uint32 stream) {
  constexpr uint32 byA = 0xD2511F53u, byC = 0xCD9E8D57u;
  RandomWords w = {uint32(counter), uint32(counter >> 32), 0, stream};
  uint32 low = uint32(key), high = uint32(key >> 32);
  UNROLL for (int round = 0; round < 10; round++) {
    w = {__umulhi(w.c, byC) ^ w.b ^ low, w.c * byC, __umulhi(w.a, byA) ^ w.d ^ high, w.a * byA};
    low += 0x9E3779B9u, high += 0xBB67AE85u;
  }
  return w;
}
