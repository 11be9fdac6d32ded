#include "analysis/Pressure.h"

#include "analysis/Expressions.h"

namespace flatten::analysis {
namespace {

// Values are counted in registers of four bytes, as if all were live at once. The widest block
// leaves each thread 64, of which addresses and temporaries need some.
constexpr std::uint64_t slightWords = 20;
constexpr std::uint64_t lightWords = 48;
/// For the temporaries of a library function, for each word of its result: `pow`, `sinf`.
constexpr std::uint64_t libraryWords = 8;
/// The compiler unrolls no longer loop whole of its own accord.
constexpr std::int64_t longestUnrolled = 128;
constexpr unsigned deepestCall = 8;

std::uint64_t wordsOf(const Type *type) { return type ? (type->size + 3) / 4 : 0; }

/// `a[i][j]` and `*p`, but not the row `a[i]`, a store, or an element of a local or shared array.
bool loadsElement(const Node *node) {
  if (!node->isAny(Kind::Subscript, Operator::Dereference) || accessOf(node) == Access::Assign)
    return false;
  if (node->type->kind == Type::Kind::Pointer || node->type->kind == Type::Kind::Array)
    return false;
  const Decl *root = rootOf(node);
  return !root || root->kind != Decl::Kind::Local || root->type->kind != Type::Kind::Array;
}

class Tally {
public:
  explicit Tally(const Decl *kernel) : kernel(kernel) { add(kernel->body, 1, 0); }

  Pressure pressure() const {
    if (isOpen || words + mostForLibrary > lightWords)
      return Pressure::Unknown;
    return hasLoop || words + mostForLibrary > slightWords ? Pressure::Light : Pressure::Slight;
  }

private:
  /// `copies` is how often unrolling may repeat the node.
  void add(const Node *node, std::uint64_t copies, unsigned depth) {
    if (isOpen || words > lightWords)
      return;
    if (node->is(Kind::Declare) && !node->decl->isShared)
      words += wordsOf(node->decl->type);
    else if (loadsElement(node))
      words += wordsOf(selectionOf(node)->type) * copies;
    else if (node->isAny(Kind::Call, Kind::Construct))
      addCall(node, copies, depth);
    if (isLoop(node)) {
      hasLoop = true;
      copies = std::min(copies * turnsUnrolled(node), lightWords + 1);
    }
    for (const Node *child : node->children)
      add(child, copies, depth);
  }

  void addCall(const Node *call, std::uint64_t copies, unsigned depth) {
    const Decl *callee = call->decl;
    if (callee && callee->isLibrary) {
      mostForLibrary = std::max(mostForLibrary, libraryWords * wordsOf(call->type));
      return;
    }
    if (!callee || callee->isVirtual || !callee->body || depth == deepestCall ||
        isCompiledApart(callee)) {
      isOpen = true;
      return;
    }
    add(callee->body, copies, depth + 1);
  }

  /// Under -rdc it takes its registers with no regard for the kernel's bound.
  bool isCompiledApart(const Decl *callee) const {
    const SourceFile *file = callee->where.file;
    return file && file->isInput && file != kernel->where.file;
  }

  static std::uint64_t turnsUnrolled(const Node *loop) {
    if (!loop->is(Kind::For) || !loop->condition()->is(Kind::Binary))
      return 1;
    const auto constantIn = [](const Node *part) -> std::optional<std::int64_t> {
      const Node *found = findIn(part, [](const Node *node) { return node->constant.has_value(); });
      return found ? found->constant : std::nullopt;
    };
    // `for (int k = -R; k <= R; k++)`, and `for (int k = y - R; k <= y + R; k++)` as well.
    const auto first = constantIn(loop->start());
    const auto last = constantIn(loop->condition());
    if (!first || !last || *last > longestUnrolled || *first > longestUnrolled ||
        std::min(*first, *last) < -longestUnrolled)
      return 1;
    return static_cast<std::uint64_t>(std::abs(*first) + std::abs(*last) + 1);
  }

  const Decl *kernel;
  std::uint64_t words = 0;
  std::uint64_t mostForLibrary = 0;
  bool hasLoop = false;
  bool isOpen = false; ///< It calls code that is not counted.
};

} // namespace

Pressure pressureOf(const Decl *kernel) { return Tally(kernel).pressure(); }

} // namespace flatten::analysis
