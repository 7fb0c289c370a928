#pragma once

#include <cmath>
#include <vector>

namespace simulator {

constexpr int nowhere = -1;

/// Items by key, the lowest first. Each notes its place in `place`, so it can be moved or taken out.
template <class Item, int Item::*place>
class IndexedHeap {
 public:
  struct Entry {
    double key;
    Item* item;
  };

  bool empty() const { return entries_.empty(); }
  int size() const { return static_cast<int>(entries_.size()); }
  const std::vector<Entry>& entries() const { return entries_; }
  Item& first() const { return *entries_.front().item; }
  double first_key() const { return empty() ? HUGE_VAL : entries_.front().key; }
  double key_of(const Item& item) const { return entries_[item.*place].key; }

  /// Adds the item, or moves it.
  void put(Item& item, double key) {
    if (item.*place == nowhere) {
      item.*place = size();
      entries_.emplace_back();
    }
    sift(item.*place, {key, &item});
  }

  void remove(Item& item) {
    const Entry last = entries_.back();
    entries_.pop_back();
    if (last.item != &item) sift(item.*place, last);
    item.*place = nowhere;
  }

 private:
  // Equal keys stop it at once, so the many ties of a quiet network cost nothing.
  void sift(int at, Entry entry) {
    for (; at > 0 && entry.key < entries_[(at - 1) / 2].key; at = (at - 1) / 2) set(at, entries_[(at - 1) / 2]);
    for (int child = 2 * at + 1; child < size(); at = child, child = 2 * at + 1) {
      if (child + 1 < size()) child += static_cast<int>(entries_[child + 1].key < entries_[child].key);
      if (entries_[child].key >= entry.key) break;
      set(at, entries_[child]);
    }
    set(at, entry);
  }

  void set(int at, Entry entry) {
    entries_[at] = entry;
    entry.item->*place = at;
  }

  std::vector<Entry> entries_;
};

}  // namespace simulator
