#include "simulator/mpi/library/datatype.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace simulator::mpi {

TypeMap::TypeMap(const Element& element)
    : alignment_(element.alignment), natural_({0, static_cast<MPI_Aint>(element.extent)}) {
  append({0, element.value_size, &element});
  append({static_cast<MPI_Aint>(element.index_offset), element.size - element.value_size, &element});
  data_ = {0, runs_.back().offset + static_cast<MPI_Aint>(runs_.back().size)};
}

void TypeMap::append(const Run& run) {
  Run* last = runs_.empty() ? nullptr : &runs_.back();
  is_mixed_ |= last && last->element != run.element;
  if (last && last->element == run.element && last->offset + static_cast<MPI_Aint>(last->size) == run.offset)
    last->size += run.size;
  else
    runs_.push_back(run);
  size_ += run.size;
}

TypeMap& TypeMap::add(const TypeMap& part, MPI_Aint offset, MPI_Aint count) {
  if (count < 0) fail(MPI_ERR_COUNT, "a count or length is {}, and must not be negative", count);
  if (count == 0) return *this;
  if (part.is_dense())
    append({offset + part.runs_[0].offset, part.size_ * count, part.runs_[0].element});
  else
    for (MPI_Aint copy = 0; copy < count; ++copy)
      for (const Run& run : part.runs_) append({offset + copy * part.extent() + run.offset, run.size, run.element});

  const MPI_Aint last = offset + (count - 1) * part.extent();
  const MPI_Aint lowest = std::min(offset, last), highest = std::max(offset, last);
  const auto widen = [&](std::optional<Bounds>& own, const std::optional<Bounds>& other) {
    if (!other) return;
    const Bounds moved{lowest + other->lower, highest + other->upper};
    own = own ? Bounds{std::min(own->lower, moved.lower), std::max(own->upper, moved.upper)} : moved;
  };
  widen(data_, part.data_);
  widen(natural_, part.natural_);
  if (part.set_lower_) set_lower_ = std::min(set_lower_.value_or(PTRDIFF_MAX), lowest + *part.set_lower_);
  if (part.set_upper_) set_upper_ = std::max(set_upper_.value_or(PTRDIFF_MIN), highest + *part.set_upper_);
  alignment_ = std::max(alignment_, part.alignment_);
  return *this;
}

TypeMap& TypeMap::bound(std::optional<MPI_Aint> lower, std::optional<MPI_Aint> upper) {
  set_lower_ = lower;
  set_upper_ = upper;
  return *this;
}

TypeMap& TypeMap::pad() {
  const auto step = static_cast<MPI_Aint>(alignment_);
  if (natural_ && !set_upper_) natural_->upper += (step - extent() % step) % step;
  return *this;
}

std::size_t TypeMap::elements_in(std::size_t bytes) const {
  if (size_ == 0) return 0;
  std::size_t count = 0, rest = bytes % size_, begun = 0;
  const Element* previous = nullptr;
  for (const Run& run : runs_) {
    const std::size_t partial = std::min(rest, run.size);
    // Padding may split a pair between two runs.
    if (std::exchange(previous, run.element) != run.element) begun = 0;
    begun += bytes / size_ * run.size + partial;
    count += begun / run.element->size;
    begun %= run.element->size;
    rest -= partial;
  }
  return count;
}

std::size_t TypeMap::bytes_of(std::size_t elements) const {
  if (size_ == 0) return 0;
  const std::size_t in_item = elements_in(size_);
  const auto is_short = [&](std::size_t bytes) { return elements_in(bytes) < elements % in_item; };
  std::size_t least = 0;
  for (std::size_t step = std::bit_floor(size_); step > 0; step /= 2)
    if (is_short(least + step - 1)) least += step;
  return elements / in_item * size_ + least;
}

void TypeMap::for_each_scalar(const std::function<bool(MPI_Aint, Scalar, std::size_t, std::size_t)>& visit) const {
  // Padding may split a pair between two runs.
  bool is_index = false;
  for (const auto& [offset, size, element] : runs_) {
    const bool is_pair = element->value_size < element->size;
    if (!is_pair && !visit(offset, element->value, element->scalar_size, size / element->scalar_size)) return;
    for (std::size_t at = 0; is_pair && at < size; is_index = !is_index) {
      const std::size_t bytes = is_index ? element->size - element->value_size : element->value_size;
      if (!visit(offset + static_cast<MPI_Aint>(at), is_index ? element->index : element->value, bytes, 1)) return;
      at += bytes;
    }
  }
}

Datatype::Datatype(TypeMap own_map, Recipe own_recipe) : map(std::move(own_map)), recipe(std::move(own_recipe)) {
  map.for_each_scalar([this](MPI_Aint /*offset*/, Scalar scalar, std::size_t size, std::size_t count) {
    if (count > 0 && (signature.empty() || signature.back().scalar != scalar)) signature.push_back({scalar, 0});
    if (count > 0) signature.back().bytes += size * count;
    return true;
  });
  // One stride cannot lead to more than one other variable.
  const bool is_regular =
      recipe.combiner == MPI_COMBINER_RESIZED || (recipe.combiner == MPI_COMBINER_HVECTOR && recipe.integers[0] > 2);
  has_addresses = (!recipe.addresses.empty() && !is_regular) ||
                  std::ranges::any_of(recipe.types, [](const auto& part) { return part->has_addresses; });
}

Handles<MPI_Datatype, Datatype>& datatypes() {
  static auto table = [] {
    Handles<MPI_Datatype, Datatype> made("datatype", MPI_ERR_TYPE, MPI_DATATYPE_NULL);
    const auto predefine = [&](MPI_Datatype handle, std::string_view name, const TypeMap& map) {
      const auto type = std::make_shared<Datatype>(map, Datatype::Recipe());
      type->handle = handle;
      type->name = name;
      type->is_committed = true;
      made.predefine(handle, type);
    };
    for (const Element& element : all_elements()) predefine(element.handle, element.name, TypeMap(element));
    predefine(MPI_LB, "MPI_LB", TypeMap().bound(0, std::nullopt));
    predefine(MPI_UB, "MPI_UB", TypeMap().bound(std::nullopt, 0));
    return made;
  }();
  return table;
}

MPI_Datatype new_datatype(TypeMap map, Datatype::Recipe recipe) {
  const auto type = std::make_shared<Datatype>(std::move(map), std::move(recipe));
  return type->handle = datatypes().add(type);
}

}  // namespace simulator::mpi
