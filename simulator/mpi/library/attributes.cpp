#include "simulator/mpi/library/attributes.hpp"

#include <algorithm>

#include "simulator/mpi/library/error.hpp"

namespace simulator::mpi {
namespace {

struct AttributeKey {
  Attributes::Copy copy;
  Attributes::Delete erase;
  void* extra;
};

std::vector<AttributeKey> attribute_keys;

AttributeKey attribute_key(int key) {
  if (key < 0 || key >= std::ssize(attribute_keys)) fail(MPI_ERR_KEYVAL, "the attribute's key {} was never made", key);
  return attribute_keys[key];
}

void check_callback(int code) {
  if (code != MPI_SUCCESS) fail(code, "the callback of an attribute returned {}", code);
}

}  // namespace

int Attributes::new_key(Copy copy, Delete erase, void* extra) {
  attribute_keys.push_back({copy, erase, extra});
  return static_cast<int>(attribute_keys.size()) - 1;
}

void Attributes::set(void* owner, int key, void* value) {
  erase(owner, key);
  values_.emplace_back(key, value);
}

bool Attributes::get(int key, void* value) const {
  attribute_key(key);
  const auto known = std::ranges::find(values_, key, &std::pair<int, void*>::first);
  if (known != values_.end()) at(static_cast<void**>(value)) = known->second;
  return known != values_.end();
}

void Attributes::erase(void* owner, int key) {
  void* value = nullptr;
  if (!get(key, &value)) return;
  if (const AttributeKey rules = attribute_key(key); rules.erase)
    check_callback(rules.erase(owner, key, value, rules.extra));
  std::erase(values_, std::pair(key, value));
}

void Attributes::erase_all(void* owner) {
  while (!values_.empty()) erase(owner, values_.back().first);
}

Attributes Attributes::duplicate(void* owner) const {
  Attributes copies;
  for (const auto& [key, value] : values_) {
    const AttributeKey rules = attribute_key(key);
    void* copy = value;
    int keep = reinterpret_cast<void*>(rules.copy) == MPI_DUP_FN;
    if (rules.copy && !keep) check_callback(rules.copy(owner, key, rules.extra, value, &copy, &keep));
    if (keep) copies.values_.emplace_back(key, copy);
  }
  return copies;
}

}  // namespace simulator::mpi
