// GCC's bug 111387, reduced from the coroutine of Bruck's all-gather. In a loop with two entries, the SLP vectoriser
// packs `first` and `second` at the top of the function, before the loop has loaded them. With an affected g++,
// `g++ -O2` makes a program that fails, and `g++ -O2 -fchecking` says "definition does not dominate use".

#include <array>
#include <cstdio>

struct Pair {
  long first, second;
};

int copies_done = 0;

// A call that may throw while this lives ends the part of a function that the vectoriser takes at once.
struct Guard {
  ~Guard() { ++copies_done; }
};

[[gnu::noinline]] int after(int at) {
  if (at < 0) throw at;
  return at + 1;
}

// The switch enters the loop as a resumed coroutine does.
[[gnu::noinline]] void copy(Pair* out, const Pair* in, int at, int count) {
  const Guard guard;
  long first = 0, second = 0;
  switch (at) {
    case 0:
      first = in[0].first;
      second = in[0].second;
      while (true) {
        out[at].first = first;
        out[at].second = second;
        at = after(at);
        if (at >= count) return;
        [[fallthrough]];
        case 1: first = in[at].first; second = in[at].second;
      }
    case 2: return;
    default: throw at;
  }
}

int main(int count, char** /*words*/) {
  const std::array<Pair, 3> in{{{1, 2}, {3, 4}, {5, 6}}};
  std::array<Pair, 3> out{};
  copy(out.data(), in.data(), count - 1, count + 2);  // 0 and 3, which the compiler must not know
  std::printf("the last pair is %ld %ld, and should be 5 6\n", out[2].first, out[2].second);
  return out[2].first == 5 && out[2].second == 6 ? 0 : 1;
}
