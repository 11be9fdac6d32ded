// The views, allocations and copies of this project's runtime. A view is taken to be dense, which
// is the least that the runtime gives, and a table's rows to be of unknown size, as they share a
// block.
#include "check/execute/Transfers.h"
#include "facts/Tree.h"

namespace flatten::checker {
namespace {

bool isNamed(const Type *type, llvm::StringRef name) {
  return type && analysis::isViewType(type) &&
         llvm::StringRef(type->name).split('<').first.ends_with(name);
}

bool isRowMajor(const Type *type) { return isNamed(type, "Pitched"); }

bool isView(const Type *type) {
  return (isRowMajor(type) || isNamed(type, "Transposed")) && fieldNamed(type, "pitch") &&
         isInteger(fieldNamed(type, "pitch")->type);
}

/// Outermost first.
std::vector<Place> stridesOf(const Place &view) {
  std::vector<Place> strides;
  if (const Decl *outer = fieldNamed(view.type, "outer"))
    for (std::uint64_t index = 0; index < outer->type->count.value_or(0); ++index)
      strides.push_back(view.member(outer).at(index * sizeType.size, outer->type->element));
  if (fieldNamed(view.type, "slice"))
    strides.push_back(view.member("slice"));
  strides.push_back(view.member("pitch"));
  return strides;
}

Int elementSizeOf(const Type *view) { return strideOf(fieldNamed(view, "data")->type); }

/// The dimension that is stored innermost: the last number in `Transposed<float, 3, 0>`.
std::size_t innermostOf(const Place &view) {
  std::size_t inner = stridesOf(view).size();
  if (!isRowMajor(view.type))
    llvm::StringRef(view.type->name).rsplit(',').second.trim(" >").getAsInteger(10, inner);
  return inner;
}

/// A count, `bytes(n)` or `rows_from(first, end)`, whose record holds one number or two.
Value extentAt(const LibraryCall &call, std::size_t index) {
  const Type *type = call.argumentNode(index)->converted;
  if (isInteger(type))
    return call[index];
  return isNamed(type, "Bytes") || isNamed(type, "RowsFrom")
             ? call.machine.load({call.arguments[index], &sizeType})
             : call.machine.unknown();
}

Value bytesOfRow(const LibraryCall &call, std::size_t index, Int element) {
  const Value width = extentAt(call, index);
  return isInteger(call.argumentNode(index)->converted)
             ? call.machine.derive(call.node, width.term * element, width)
             : width;
}

std::string nameOfTarget(const LibraryCall &call) {
  const Node *target = withoutCasts(call.argumentNode(0));
  const Range range = (target->is(Operator::AddressOf) ? target->operand() : target)->range;
  return range ? std::string(range.text()) : "";
}

/// Gives the view strides for these extents, and says how many elements it has.
Term layOut(Machine &machine, const Place &view, std::vector<Term> extents) {
  const auto inner = extents.begin() + std::min(innermostOf(view), extents.size() - 1);
  std::rotate(inner, inner + 1, extents.end());
  Term elements = extents.back();
  const std::vector<Place> strides = stridesOf(view);
  for (std::size_t dimension = strides.size(); dimension-- > 0;) {
    machine.store(strides[dimension], {elements});
    elements = elements * extents[dimension];
  }
  return elements;
}

Value allocateView(const LibraryCall &call, const Place &view, Space space) {
  Machine &machine = call.machine;
  const Int element = elementSizeOf(view.type);
  std::vector<Term> extents;
  for (std::size_t index = 1; index + 1 < call.arguments.size(); ++index)
    extents.push_back(extentAt(call, index).term);
  const Value width = bytesOfRow(call, call.arguments.size() - 1, element);
  extents.push_back(width.term->isExact ? quotient(width.term + element - 1, element) : width.term);
  const Value size = machine.derive(call.node, layOut(machine, view, extents) * element, width);
  const Value data{machine.allocate(space, size, call.node, nameOfTarget(call))};
  if (data.term.is(Op::Address))
    machine.objectAt(data.term).viewWidth = machine.load(view.member("pitch")).term.constant();
  machine.store(view.member("data"), data);
  return data;
}

/// Runs the code as the body of a loop over so many rows.
void forAllRows(Machine &machine, Int rows, llvm::function_ref<void(const Term &)> code) {
  const Term row = variable("row", machine.unknown().term->value, {0, rows - 1});
  const Memory::Moment start = machine.memory.now();
  machine.counters.push_back({row});
  code(row);
  machine.counters.pop_back();
  if (rows > 1)
    machine.memory.generalize(start, row);
}

std::optional<Value> allocate(const LibraryCall &call, Space space) {
  Machine &machine = call.machine;
  const Place target = call.pointee(0);
  const bool givesPointer = isPointer(call.function->type);
  if (isView(target.type) && stridesOf(target).size() + 2 == call.arguments.size()) {
    const Value data = allocateView(call, target, space);
    return givesPointer ? data : Value{0};
  }
  const std::optional<Int> rows = extentAt(call, 1).term.constant();
  if (!isPointer(target.type) || call.arguments.size() != 3 || rows <= 0)
    return std::nullopt;
  forAllRows(machine, *rows, [&](const Term &row) {
    machine.store(target.at(row * pointerType.size, target.type),
                  {machine.allocate(space, machine.unknown(), call.node, nameOfTarget(call))});
  });
  return givesPointer ? target.address : Value{0};
}

/// `copy(to, from, rows, width, kind)` and `fill(to, byte, rows, width)`, for their views.
void transferRows(const LibraryCall &call, std::size_t endCount) {
  Machine &machine = call.machine;
  for (std::size_t index = 0; index < endCount; ++index) {
    const Place view = call.pointee(index);
    const std::size_t rank = isView(view.type) ? stridesOf(view).size() + 1 : 0;
    if (!isRowMajor(view.type) || rank < 2 || rank > 3 || call.arguments.size() < rank + 2 ||
        !machine.records())
      continue;
    const Value data = machine.load(view.member("data"));
    const Term pitch = machine.load(view.member("pitch")).term;
    const std::optional<Target> target = machine.targetOf(data.term);
    if (!target || !pitch.constant() || pitch == 0)
      continue;
    machine.trace.transfers.push_back(
        {.node = call.node,
         .writes = index == 0,
         .rank = static_cast<unsigned>(rank),
         .when = machine.path,
         .target = *target,
         .address = data,
         .width = extentAt(call, rank + 1),
         .height = extentAt(call, rank),
         .depth = rank == 3 ? extentAt(call, 2) : Value{1},
         .pitch = {pitch * elementSizeOf(view.type)},
         .sliceHeight = {rank == 3 ? quotient(machine.load(view.member("slice")).term, pitch) : 1},
         .launchesBefore = machine.trace.launches.size()});
  }
  for (const unsigned id : machine.reachableFrom(call.arguments[0].term))
    if (!isView(machine.trace.objects[id].declaredType) && machine.memory.pointeesOf(id).empty())
      machine.memory.forget(id);
}

std::optional<Value> release(const LibraryCall &call) {
  // With counts, it may be only some of the rows.
  if (const Place view = call.pointee(0); isView(view.type) && call.arguments.size() == 1)
    call.machine.release(call.machine.load(view.member("data")).term, call.node);
  return Value{0};
}

/// `FLATTEN_RESTRICT` passes a record of base and "is written" for each view.
Value requireDistinct(const LibraryCall &call) {
  Machine &machine = call.machine;
  const auto field = [&](std::size_t index, const char *name) {
    return machine.load(Place{call.arguments[index], call.argumentNode(index)->type}.member(name));
  };
  for (std::size_t first = 0; first + 1 < call.arguments.size(); ++first)
    for (std::size_t second = 0; second < first; ++second) {
      const Value base = field(first, "base");
      const std::optional<Target> target = machine.targetOf(base.term);
      if (target && base.term == field(second, "base").term &&
          (field(first, "written").term == 1 || field(second, "written").term == 1))
        machine.trespass({.kind = Trespass::Kind::BrokenPromise,
                          .node = call.node,
                          .target = *target,
                          .address = base});
    }
  return {};
}

/// `view(base, strides...)`
std::optional<Value> makeView(const LibraryCall &call) {
  Machine &machine = call.machine;
  if (!isView(call.function->type) || !isPointer(call.argumentNode(0)->converted))
    return std::nullopt;
  const Place view = machine.createVariable(call.function->type, call.node);
  machine.store(view.member("data"), call[0]);
  if (isRowMajor(view.type)) {
    for (auto [index, stride] : llvm::enumerate(stridesOf(view)))
      machine.store(stride, call[index + 1]);
    return view.address;
  }
  std::vector<Term> extents;
  for (std::size_t index = 1; index < call.arguments.size(); ++index)
    extents.push_back(call[index].term);
  layOut(machine, view, extents);
  return view.address;
}

/// A view with some subscripts applied holds its strides, whatever its type.
std::optional<Value> runViewMethod(const LibraryCall &call) {
  Machine &machine = call.machine;
  const std::string &name = call.function->name;
  const Place view = call.object();
  if (call.function->isConstructor) {
    if (call.arguments.size() != 1)
      return std::nullopt;
    if (isView(call.pointee(0).type))
      machine.copy(view.address.term, call.arguments[0].term, view.type->size);
    else if (call.argumentNode(0)->is(Kind::Null))
      machine.zero(view.address.term, view.type->size);
    else
      return std::nullopt;
    return Value{};
  }
  const Value data = machine.load(view.member("data"));
  if (name == "pitch_bytes")
    return Value{machine.load(view.member("pitch")).term * elementSizeOf(view.type)};
  if (name == "operator bool")
    return Value{isNonZero(data.term)};
  if ((name != "operator[]" && name != "operator*") || !isRowMajor(view.type))
    return std::nullopt;
  const std::vector<Place> strides = stridesOf(view);
  const Value index = call.arguments.empty() ? Value{0} : call[0];
  const Term offset = index.term * machine.load(strides.front()).term * elementSizeOf(view.type);
  Value moved = machine.derive(call.node, offsetBy(data.term, offset), data, index);
  if (isPointer(call.function->type))
    return moved;
  if (!isView(call.function->type))
    return std::nullopt;
  const Place lower = machine.createVariable(call.function->type, call.node);
  machine.store(lower.member("data"), moved);
  for (auto [to, from] : llvm::zip(stridesOf(lower), llvm::drop_begin(strides)))
    machine.store(to, machine.load(from));
  return lower.address;
}

bool isStrideOfView(const Node *node) {
  node = node->is(Kind::Subscript) ? node->base() : node;
  return node->is(Kind::Member) && analysis::isViewType(node->object()->type);
}

} // namespace

std::optional<Subscript> columnOfView(Machine &machine, const Node *subscript, const Value &row,
                                      const Value &index) {
  const Node *base = subscript->base();
  const bool isRow = base->is(Kind::Call) && base->hasObject && isView(base->object()->type);
  const bool isData = base->is(Kind::Member) && isView(base->object()->type);
  const std::optional<Target> target = isRow || isData ? machine.targetOf(row.term) : std::nullopt;
  if (!target || !target->object->viewWidth)
    return std::nullopt;
  Term rows = isRow ? target->offset : Term(0);
  forEachOrigin(isRow ? Value{} : index, [&](const Origin &origin) {
    const Node *node = origin.node;
    if (origin.isOperator("*") && (isStrideOfView(node->lhs()) || isStrideOfView(node->rhs())))
      rows = rows + origin.result;
    return origin.isOperator("+");
  });
  // `a[0][k]` may walk all of the array.
  if (rows == 0)
    return std::nullopt;
  return Subscript{subscript, isRow ? index.term : index.term - rows, *target->object->viewWidth};
}

std::optional<Value> runRuntimeCall(const LibraryCall &call) {
  llvm::StringRef name = call.name();
  if (!name.consume_front("flatten_rt::"))
    return std::nullopt;
  if (call.function->record)
    return isView(call.function->record) ? runViewMethod(call) : std::nullopt;
  if (name == "device_alloc" || name == "managed_alloc" || name == "pinned_alloc")
    return allocate(call, name == "device_alloc"    ? Space::Device
                          : name == "managed_alloc" ? Space::Managed
                                                    : Space::Pinned);
  // An option may make it managed.
  if (name == "host_alloc")
    return allocate(call, Space::Unknown);
  if (name == "bytes" || name == "rows_from")
    return call.inRecord(call[call.arguments.size() - 1]);
  if (name == "copy" || name == "copy_async" || name == "fill") {
    transferRows(call, name == "fill" ? 1 : 2);
    return Value{0};
  }
  if (name == "device_free" || name == "host_free")
    return release(call);
  if (name == "view" || name == "transposed_view")
    return makeView(call);
  if (name == "detail::require_distinct")
    return requireDistinct(call);
  if (name == "pinned")
    return call[0];
  // The pointer that `block_of` gives is not known, so a copy through it forgets what it must.
  if (name == "block_of" || name == "host_pitch" || name == "to_device" || name == "to_host")
    return call.machine.unknown();
  return std::nullopt;
}

} // namespace flatten::checker
