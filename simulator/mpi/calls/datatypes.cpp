#include <climits>

#include "simulator/mpi/calls/entry.hpp"
#include "simulator/mpi/library/array_types.hpp"
#include "simulator/mpi/library/operation.hpp"

namespace simulator::mpi {
namespace {

const TypeMap& map_of(Type type) { return datatypes()[type]->map; }

std::vector<int> joined(std::initializer_list<std::vector<int>> lists) {
  std::vector<int> all;
  for (const std::vector<int>& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

std::vector<MPI_Aint> addresses_of(const MPI_Aint* first, int count) {
  const auto values = array_of(first, count);
  return {values.begin(), values.end()};
}

/// `count` blocks of `old`; `block(i)` gives the offset of each in bytes, and its length.
template <class Block>
Type type_of_blocks(Type old, int count, const Block& block, Datatype::Recipe recipe) {
  const auto part = datatypes()[old];
  TypeMap map;
  for (int index = 0; index < non_negative(count, "the count", MPI_ERR_COUNT); ++index) {
    const std::pair<MPI_Aint, int> place = block(index);
    map.add(part->map, place.first, place.second);
  }
  recipe.types = {part};
  return new_datatype(std::move(map), std::move(recipe));
}

Type strided_type(int count, int length, MPI_Aint stride, Type old, const Datatype::Recipe& recipe) {
  non_negative(length, "a count or length", MPI_ERR_COUNT);
  return type_of_blocks(
      old, count, [&](int index) { return std::pair(index * stride, length); }, recipe);
}

Type hvector_type(int count, int length, MPI_Aint stride, Type old) {
  return strided_type(count, length, stride, old, {MPI_COMBINER_HVECTOR, {count, length}, {stride}});
}

Type indexed_type(int count, Ints lengths, Ints places, Type old) {
  return type_of_blocks(old, count,
                        [&](int index) { return std::pair(places[index] * map_of(old).extent(), lengths[index]); },
                        {MPI_COMBINER_INDEXED, joined({{count}, list_of(lengths, count), list_of(places, count)})});
}

Type hindexed_type(int count, Ints lengths, const MPI_Aint* offsets, Type old) {
  return type_of_blocks(
      old, count, [&](int index) { return std::pair(offsets[index], lengths[index]); },
      {MPI_COMBINER_HINDEXED, joined({{count}, list_of(lengths, count)}), addresses_of(offsets, count)});
}

Type struct_type(int count, Ints lengths, const MPI_Aint* offsets, const Type* members) {
  Datatype::Recipe recipe{MPI_COMBINER_STRUCT, joined({{count}, list_of(lengths, count)}),
                          addresses_of(offsets, count)};
  TypeMap map;
  for (int index = 0; index < count; ++index)
    map.add(recipe.types.emplace_back(datatypes()[array_of(members, count)[index]])->map, offsets[index],
            lengths[index]);
  return new_datatype(std::move(map.pad()), std::move(recipe));
}

Type subarray_type(int axes, Ints sizes, Ints lengths, Ints firsts, int order, Type old) {
  const Datatype::Recipe recipe{
      MPI_COMBINER_SUBARRAY,
      joined({{axes}, list_of(sizes, axes), list_of(lengths, axes), list_of(firsts, axes), {order}}),
      {},
      {datatypes()[old]}};
  require(std::count(lengths, lengths + axes, 0) == 0, MPI_ERR_ARG, "a side of the subarray is 0");
  std::vector<AxisPart> parts(axes);
  for (int axis = 0; axis < axes; ++axis) parts[axis] = subarray_axis(sizes[axis], lengths[axis], firsts[axis]);
  return new_datatype(part_of_array(map_of(old), parts, order), recipe);
}

/// A block of `default_block` asks for the default. SMPI's header makes that 3, which a program may also mean as a
/// size.
Type darray_type(int size, int rank, int axes, Ints sizes, Ints distributions, Ints blocks, Ints processes, int order,
                 Type old, int default_block) {
  const Cartesian grid{list_of(processes, axes)};
  const Datatype::Recipe recipe{MPI_COMBINER_DARRAY,
                                joined({{size, rank, axes},
                                        list_of(sizes, axes),
                                        list_of(distributions, axes),
                                        list_of(blocks, axes),
                                        grid.sides,
                                        {order}}),
                                {},
                                {datatypes()[old]}};
  if (grid.members() != size || rank < 0 || rank >= size)
    fail(MPI_ERR_ARG, "the grid has {} processes, but the size is {} and the rank {}", grid.members(), size, rank);
  const std::vector<int> place = grid.place_of(rank);
  std::vector<AxisPart> parts(axes);
  for (int axis = 0; axis < axes; ++axis) {
    const auto block = blocks[axis] == default_block ? std::nullopt : std::optional(blocks[axis]);
    parts[axis] = distributed_axis(sizes[axis], distributions[axis], block, processes[axis], place[axis]);
    if (!block && default_block > 0 && processes[axis] > 1 && parts[axis].length < default_block)
      world().stop(
          ProgramLog::Ending::error,
          "a program built with smpicc cannot tell MPI_DISTRIBUTE_DFLT_DARG from a block of 3. Give meshmul its "
          "source, or build it with meshmul cc");
  }
  return new_datatype(part_of_array(map_of(old), parts, order), recipe);
}

int int_or_undefined(std::size_t value) { return value > INT_MAX ? MPI_UNDEFINED : static_cast<int>(value); }

void check_packs_for(MPI_Comm comm) {
  require(comm != MPI_COMM_NULL, MPI_ERR_COMM, "the communicator is the null handle");
}

void check_room(int position, const Buffer& buffer, int room) {
  if (position < 0 || position > room || buffer.size() > static_cast<std::size_t>(room - position))
    fail(MPI_ERR_TRUNCATE, "{} from position {} do not fit in {} bytes", buffer.describe(), position, room);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)
ENTRY(MPI_Type_contiguous, (int count, Type old, Type* made),
      at(made) = strided_type(1, count, 0, old, {MPI_COMBINER_CONTIGUOUS, {count}}));
ENTRY(MPI_Type_vector, (int count, int length, int stride, Type old, Type* made),
      at(made) = strided_type(count, length, stride* map_of(old).extent(), old,
                              {MPI_COMBINER_VECTOR, {count, length, stride}}));
ENTRY(MPI_Type_create_hvector, (int count, int length, MPI_Aint stride, Type old, Type* made),
      at(made) = hvector_type(count, length, stride, old));
ENTRY(MPI_Type_hvector, (int count, int length, MPI_Aint stride, Type old, Type* made),
      at(made) = hvector_type(count, length, stride, old));
ENTRY(MPI_Type_indexed, (int count, Ints lengths, Ints places, Type old, Type* made),
      at(made) = indexed_type(count, lengths, places, old));
ENTRY(MPI_Type_create_indexed, (int count, Ints lengths, Ints places, Type old, Type* made),
      at(made) = indexed_type(count, lengths, places, old));
ENTRY(MPI_Type_create_hindexed, (int count, Ints lengths, const MPI_Aint* offsets, Type old, Type* made),
      at(made) = hindexed_type(count, lengths, offsets, old));
ENTRY(MPI_Type_hindexed, (int count, Ints lengths, const MPI_Aint* offsets, Type old, Type* made),
      at(made) = hindexed_type(count, lengths, offsets, old));
ENTRY(MPI_Type_create_indexed_block, (int count, int length, Ints places, Type old, Type* made), {
  const auto block = [&](int index) { return std::pair(places[index] * map_of(old).extent(), length); };
  at(made) = type_of_blocks(old, count, block,
                            {MPI_COMBINER_INDEXED_BLOCK, joined({{count, length}, list_of(places, count)})});
});
ENTRY(MPI_Type_create_hindexed_block, (int count, int length, const MPI_Aint* offsets, Type old, Type* made), {
  const auto block = [&](int index) { return std::pair(offsets[index], length); };
  at(made) =
      type_of_blocks(old, count, block, {MPI_COMBINER_HINDEXED_BLOCK, {count, length}, addresses_of(offsets, count)});
});
ENTRY(MPI_Type_create_struct, (int count, Ints lengths, const MPI_Aint* offsets, const Type* members, Type* made),
      at(made) = struct_type(count, lengths, offsets, members));
ENTRY(MPI_Type_struct, (int count, Ints lengths, const MPI_Aint* offsets, const Type* members, Type* made),
      at(made) = struct_type(count, lengths, offsets, members));
ENTRY(MPI_Type_create_subarray, (int axes, Ints sizes, Ints lengths, Ints firsts, int order, Type old, Type* made),
      at(made) = subarray_type(axes, sizes, lengths, firsts, order, old));
ENTRY(MPI_Type_create_darray,
      (int size, int rank, int axes, int* sizes, int* kinds, int* blocks, int* grid, int order, Type old, Type* made),
      at(made) = darray_type(size, rank, axes, sizes, kinds, blocks, grid, order, old, MPI_DISTRIBUTE_DFLT_DARG));
// What our own mpi.h calls in its place.
extern "C" int meshmul_type_create_darray(int size, int rank, int axes, Ints sizes, Ints kinds, Ints blocks, Ints grid,
                                          int order, Type old, Type* made) {
  return GUARDED("MPI_Type_create_darray",
                 at(made) = darray_type(size, rank, axes, sizes, kinds, blocks, grid, order, old, -1));
}
ENTRY(MPI_Type_create_resized, (Type old, MPI_Aint lower, MPI_Aint extent, Type* made),
      at(made) = new_datatype(TypeMap(map_of(old)).bound(lower, lower + extent),
                              {MPI_COMBINER_RESIZED, {}, {lower, extent}, {datatypes()[old]}}));
ENTRY(MPI_Type_dup, (Type old, Type* made), {
  const auto original = datatypes()[old];
  Datatype& copy = *datatypes()[at(made) = new_datatype(original->map, {MPI_COMBINER_DUP, {}, {}, {original}})];
  copy.is_committed = original->is_committed;
  copy.attributes = original->attributes.duplicate(old);
});
ENTRY(MPI_Type_commit, (Type * type), datatypes()[at(type)]->is_committed = true);
ENTRY(MPI_Type_free, (Type * type), {
  require(!datatypes().is_predefined(at(type)), MPI_ERR_TYPE, "a predefined datatype cannot be freed");
  datatypes()[*type]->attributes.erase_all(*type);
  datatypes().free(*type);
});
ENTRY(MPI_Type_match_size, (int kind, int size, Type* type), {
  const std::map<int, std::vector<Type>> candidates{
      {MPI_TYPECLASS_REAL, {MPI_FLOAT, MPI_DOUBLE, MPI_LONG_DOUBLE}},
      {MPI_TYPECLASS_INTEGER, {MPI_INT8_T, MPI_SHORT, MPI_INT, MPI_LONG}},
      {MPI_TYPECLASS_COMPLEX, {MPI_C_FLOAT_COMPLEX, MPI_C_DOUBLE_COMPLEX}}};
  for (const auto& [known_kind, types] : candidates)
    for (const Type candidate : types)
      if (known_kind == kind && map_of(candidate).extent() == size) return void(at(type) = candidate);
  fail(MPI_ERR_ARG, "no datatype of that class has {} bytes", size);
});

ENTRY(MPI_Type_size, (Type type, int* size), at(size) = int_or_undefined(map_of(type).size()));
ENTRY(MPI_Type_size_x, (Type type, MPI_Count* size), at(size) = static_cast<MPI_Count>(map_of(type).size()));
ENTRY(MPI_Type_get_extent, (Type type, MPI_Aint* lower, MPI_Aint* extent), at(lower) = map_of(type).lower(),
      at(extent) = map_of(type).extent());
ENTRY(MPI_Type_get_extent_x, (Type type, MPI_Count* lower, MPI_Count* extent), at(lower) = map_of(type).lower(),
      at(extent) = map_of(type).extent());
ENTRY(MPI_Type_get_true_extent, (Type type, MPI_Aint* lower, MPI_Aint* extent), at(lower) = map_of(type).true_lower(),
      at(extent) = map_of(type).true_extent());
ENTRY(MPI_Type_get_true_extent_x, (Type type, MPI_Count* lower, MPI_Count* extent),
      at(lower) = map_of(type).true_lower(), at(extent) = map_of(type).true_extent());
ENTRY(MPI_Type_extent, (Type type, MPI_Aint* extent), at(extent) = map_of(type).extent());
ENTRY(MPI_Type_lb, (Type type, MPI_Aint* lower), at(lower) = map_of(type).lower());
ENTRY(MPI_Type_ub, (Type type, MPI_Aint* upper), at(upper) = map_of(type).upper());
ENTRY(MPI_Type_get_envelope, (Type type, int* integers, int* addresses, int* types, int* combiner), {
  const Datatype::Recipe& recipe = datatypes()[type]->recipe;
  at(integers) = static_cast<int>(recipe.integers.size());
  at(addresses) = static_cast<int>(recipe.addresses.size());
  at(types) = static_cast<int>(recipe.types.size());
  at(combiner) = recipe.combiner;
});
ENTRY(MPI_Type_get_contents,
      (Type type, int most_integers, int most_addresses, int most_types, int* integers, MPI_Aint* addresses,
       Type* types),
      {
        const Datatype::Recipe& recipe = datatypes()[type]->recipe;
        require(recipe.combiner != MPI_COMBINER_NAMED, MPI_ERR_TYPE, "a predefined datatype has no contents");
        require(most_integers >= std::ssize(recipe.integers) && most_addresses >= std::ssize(recipe.addresses) &&
                    most_types >= std::ssize(recipe.types),
                MPI_ERR_ARG, "the arrays are shorter than MPI_Type_get_envelope says");
        std::vector<Type> handles;
        for (const auto& part : recipe.types)
          handles.push_back(datatypes().is_predefined(part->handle) ? part->handle : datatypes().add(part));
        give_list(recipe.integers, integers, most_integers);
        give_list(recipe.addresses, addresses, most_addresses);
        give_list(handles, types, most_types);
      });
ENTRY(MPI_Type_set_name, (Type type, const char* name), datatypes()[type]->name = &at(name));
ENTRY(MPI_Type_get_name, (Type type, char* name, int* length),
      give_text(datatypes()[type]->name, name, MPI_MAX_OBJECT_NAME, length));
ENTRY(MPI_Type_create_keyval,
      (MPI_Type_copy_attr_function * copy, MPI_Type_delete_attr_function* erase, int* key, void* extra),
      at(key) = new_attribute_key(copy, erase, extra));
ENTRY(MPI_Type_free_keyval, (int* key), free_attribute_key(at(key)));
ENTRY(MPI_Type_set_attr, (Type type, int key, void* value), datatypes()[type]->attributes.set(type, key, value));
ENTRY(MPI_Type_get_attr, (Type type, int key, void* value, int* found),
      at(found) = datatypes()[type]->attributes.get(key, value));
ENTRY(MPI_Type_delete_attr, (Type type, int key), datatypes()[type]->attributes.erase(type, key));
FORTRAN_HANDLES(MPI_Type, Type, datatypes());

ENTRY(MPI_Get_address, (In place, MPI_Aint* address), at(address) = address_of(place));
ENTRY(MPI_Address, (In place, MPI_Aint* address), at(address) = address_of(place));
PLAIN_ENTRY(MPI_Aint, MPI_Aint_add, (MPI_Aint base, MPI_Aint offset), return base + offset);
PLAIN_ENTRY(MPI_Aint, MPI_Aint_diff, (MPI_Aint address, MPI_Aint base), return address - base);

ENTRY(MPI_Get_count, (const MPI_Status* status, Type type, int* count), {
  const std::size_t size = map_of(type).size(), bytes = bytes_in(at(status));
  at(count) = size == 0 ? 0 : bytes % size == 0 ? int_or_undefined(bytes / size) : MPI_UNDEFINED;
});
ENTRY(MPI_Get_elements, (MPI_Status * status, Type type, int* count),
      at(count) = int_or_undefined(map_of(type).elements_in(bytes_in(at(status)))));
ENTRY(MPI_Get_elements_x, (MPI_Status * status, Type type, MPI_Count* count),
      at(count) = static_cast<MPI_Count>(map_of(type).elements_in(bytes_in(at(status)))));
ENTRY(MPI_Status_set_elements, (MPI_Status * status, Type type, int count),
      set_bytes(at(status), map_of(type).bytes_of(non_negative(count, "the count", MPI_ERR_COUNT))));
ENTRY(MPI_Status_set_elements_x, (MPI_Status * status, Type type, MPI_Count count),
      set_bytes(at(status), map_of(type).bytes_of(count)));

ENTRY(MPI_Pack_size, (int count, Type type, MPI_Comm comm, int* size), check_packs_for(comm),
      at(size) = int_or_undefined(non_negative(count, "the count", MPI_ERR_COUNT) * map_of(type).size()));
ENTRY(MPI_Pack, (In data, int count, Type type, Out packed, int room, int* position, MPI_Comm comm), {
  check_packs_for(comm);
  const Buffer buffer(data, count, type);
  check_room(at(position), buffer, room);
  const Buffer part = Buffer(packed, static_cast<MPI_Aint>(buffer.size()), MPI_PACKED).moved_by(*position);
  claimed(part, Access::write).fill(claimed(buffer, Access::read).pack());
  *position += static_cast<int>(buffer.size());
});
ENTRY(MPI_Unpack, (In packed, int room, int* position, Out data, int count, Type type, MPI_Comm comm), {
  check_packs_for(comm);
  const Buffer buffer(data, count, type);
  check_room(at(position), buffer, room);
  const Buffer part = Buffer(packed, static_cast<MPI_Aint>(buffer.size()), MPI_PACKED).moved_by(*position);
  claimed(buffer, Access::write).fill(claimed(part, Access::read).pack());
  *position += static_cast<int>(buffer.size());
});

ENTRY(MPI_Op_create, (MPI_User_function * function, int commutes, MPI_Op* op),
      at(op) = operations().add(std::make_shared<Operation>(Operation{"", {}, &at(function), commutes != 0})));
ENTRY(MPI_Op_free, (MPI_Op * op), {
  require(!operations().is_predefined(at(op)), MPI_ERR_OP, "a predefined operation cannot be freed");
  operations().free(*op);
});
ENTRY(MPI_Op_commutative, (MPI_Op op, int* commutes), at(commutes) = operations()[op]->commutes);
FORTRAN_HANDLES(MPI_Op, MPI_Op, operations());
ENTRY(MPI_Reduce_local, (In left, Out right, int count, Type type, MPI_Op op), {
  const Buffer result(right, count, type);
  const Reduction reduction(op, type);
  reduction.check_is_standard();
  const Data operand = claimed({left, count, type}, Access::read).pack();
  claimed(result, Access::write);
  result.fill(world().on_behalf_of(self().rank, [&] { return reduction(operand, result.pack()); }));
  if (world().program.compute == Compute::counted && world().depth == 1) self().compute(reduction.flops(operand));
});
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-non-const-parameter)

}  // namespace simulator::mpi
