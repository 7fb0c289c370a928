// Cannon's schedule in plain S4U: a mailbox for each stream of blocks, SimGrid's own torus, and no arithmetic.
// Arguments: the platform, the grid's side and a block's side. Prints the simulated time.
#include <iostream>
#include <simgrid/s4u.hpp>
#include <string>

namespace sg = simgrid::s4u;

namespace {

/// A row or a column of the grid, as one of its members sees it.
struct Ring {
  char matrix;
  int first, stride, size, position;

  sg::Mailbox* inbox(int steps_back) const {
    const int rank = first + stride * ((position + size - steps_back) % size);
    return sg::Mailbox::by_name(matrix + std::to_string(rank));
  }
};

void multiply(int side, int block_side, int row, int col) {
  static char payload = 0;
  const auto bytes = sizeof(double) * block_side * block_side;
  const auto exchange = [&](sg::Mailbox* theirs, sg::Mailbox* mine) {
    if (theirs == mine) return;
    const sg::CommPtr outgoing = theirs->put_async(&payload, bytes);
    mine->get<char>();
    outgoing->wait();
  };
  const Ring across{'A', row * side, 1, side, col}, down{'B', col, side, side, row};
  sg::Mailbox *my_a = across.inbox(0), *my_b = down.inbox(0), *left = across.inbox(1), *above = down.inbox(1);

  exchange(across.inbox(row), my_a);
  exchange(down.inbox(col), my_b);
  for (int steps_left = side; steps_left-- > 0;) {
    sg::this_actor::execute(2.0 * block_side * block_side * block_side);
    if (steps_left == 0) return;
    exchange(left, my_a);
    exchange(above, my_b);
  }
}

}  // namespace

int main(int count, char** words) {
  sg::Engine engine(&count, words);
  engine.load_platform(words[1]);
  const int side = std::stoi(words[2]), block_side = std::stoi(words[3]);
  for (int node = 0; node < side * side; ++node)
    sg::Actor::create("cannon", sg::Host::by_name("n" + std::to_string(node)),
                      [=] { multiply(side, block_side, node / side, node % side); });
  engine.run();
  std::cout << sg::Engine::get_clock() << '\n';
}
