// Reading PTX. Calls are inlined, and their parameters become registers.
#include <algorithm>
#include <optional>
#include <unordered_map>

#include "program.h"
#include "tokens.h"

namespace standin {
namespace {

using Name = std::string_view;

struct Variable {
  Name name;
  size_t alignment, bytes;
};

// read_variable reads what follows the space in a declaration.
Variable read_variable(Tokens& text) {
  size_t alignment = text.accept(".align") ? text.number() : 0;
  size_t element = Tokens(text.take().substr(2)).number() / 8;
  Variable variable{text.take(), std::max(alignment, element), element};
  if (text.accept("[")) {
    variable.bytes *= text.number();
    text.expect("]");
  }
  return variable;
}

// place returns the variable's address in a space that has so many bytes so far.
size_t place(const Variable& variable, size_t& bytes) {
  size_t address = (bytes + variable.alignment - 1) / variable.alignment * variable.alignment;
  bytes = address + variable.bytes;
  return address;
}

struct Function {
  Name name;
  std::vector<Variable> parameters;  // after the result, if there is one
  unsigned max_threads = kMaxThreads;
  std::optional<Tokens> body;
};

struct Module {
  std::vector<Function> entries;
  std::map<Name, Function> functions;
  std::map<Name, size_t> tables;  // their offsets
  std::map<Name, Variable> shared;
};

// A Compiler makes a Kernel of one entry.
class Compiler {
 public:
  Compiler(const Module& module, Kernel& kernel) : module_(module), kernel_(kernel) {}

  void compile(const Function& entry) {
    kernel_.name = entry.name, kernel_.max_threads = entry.max_threads;
    Scope& scope = scopes_.emplace_back();
    for (auto [name, index] : {std::pair{"%tid.x", kThreadIndex}, {"%ctaid.x", kBlockIndex}, {"%nctaid.x", kGridSize}}) {
      scope[name] = {Operand::kRegister, index};
    }
    for (auto [name, offset] : module_.tables) scope[std::string(name)] = constant(kernel_.tables.address + offset);
    for (const Variable& parameter : entry.parameters) scope[std::string(parameter.name)] = constant(place(parameter, kernel_.parameter_bytes));
    compile_body(*entry.body, Flow::kExit);
    kernel_.code.push_back({.flow = Flow::kExit});
    share_registers(kernel_);
    rank_instructions(kernel_);
  }

 private:
  using Scope = std::unordered_map<std::string, Operand>;

  Operand fresh_register() { return {Operand::kRegister, kernel_.registers++}; }

  Operand constant(uint64_t value) {
    auto [entry, is_new] = constants_.try_emplace(value, kernel_.constants.size());
    if (is_new) std::fill_n(kernel_.constants.emplace_back().lane, kWarpSize, value);
    return {Operand::kConstant, entry->second};
  }

  // compile_body reads from a function's opening brace to its closing one. Its ret has the given flow.
  void compile_body(Tokens text, Flow ret) {
    std::map<Name, size_t> labels;
    std::vector<std::pair<size_t, Name>> branches;
    const size_t depth = scopes_.size();
    do {
      Instruction in{.line = text.line()};
      if (text.accept("@")) in.guarded = true, in.guard_negated = text.accept("!"), in.guard = operand(text);
      Name word = text.take();
      if (word == "{") {
        scopes_.emplace_back();
      } else if (word == "}") {
        scopes_.pop_back();
      } else if (text.accept(":")) {
        labels[word] = kernel_.code.size();
      } else {
        if (word == "bra" || word == "bra.uni" || word == "ret") {
          in.flow = word == "ret" ? ret : Flow::kBranch;
          branches.emplace_back(kernel_.code.size(), word == "ret" ? word : text.take());
          kernel_.code.push_back(in);
        } else if (word == "call.uni" && !in.guarded) {
          inline_call(text);
        } else if (word[0] == '.') {
          declare(word, text);
        } else {
          compile_instruction(std::string(word), in, text);
        }
        text.expect(";");
      }
    } while (scopes_.size() > depth);

    labels["ret"] = kernel_.code.size();
    for (auto [at, label] : branches) {
      if (!labels.contains(label)) text.refuse("unknown label " + std::string(label));
      kernel_.code[at].offset = labels[label];
    }
  }

  void declare(Name directive, Tokens& text) {
    if (directive == ".pragma") {
      text.take();
    } else if (directive == ".reg") {
      declare_registers(text);
    } else if (directive == ".param" || directive == ".shared" || directive == ".local") {
      Variable variable = read_variable(text);
      scopes_.back()[std::string(variable.name)] =
          directive == ".param" ? fresh_register() : constant(place(variable, directive == ".shared" ? kernel_.shared_bytes : kernel_.local_bytes));
    } else {
      text.refuse("unknown directive " + std::string(directive));
    }
  }

  void declare_registers(Tokens& text) {
    text.take();  // the type
    do {
      std::string name(text.take());
      if (text.accept("<")) {
        for (uint64_t i = 0, count = text.number(); i < count; i++) scopes_.back()[name + std::to_string(i)] = fresh_register();
        text.expect(">");
      } else {
        scopes_.back()[name] = fresh_register();
      }
    } while (text.accept(","));
  }

  void inline_call(Tokens& text) {
    std::vector<Operand> arguments;
    auto read_list = [&] {
      while (!text.accept(")")) arguments.push_back(operand(text)), text.accept(",");
    };
    if (text.accept("(")) read_list(), text.expect(",");
    auto callee = module_.functions.find(text.take());
    if (text.accept(",")) text.expect("("), read_list();
    if (callee == module_.functions.end() || callee->second.parameters.size() != arguments.size()) text.refuse("no function fits the call");

    Scope& scope = scopes_.emplace_back();
    for (size_t i = 0; i < arguments.size(); i++) scope[std::string(callee->second.parameters[i].name)] = arguments[i];
    compile_body(*callee->second.body, Flow::kBranch);
    scopes_.pop_back();
  }

  Operand operand(Tokens& text) {
    if (text.at_number()) return constant(text.number());
    std::string name(text.take());
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      if (auto found = scope->find(name); found != scope->end()) return found->second;
    }
    auto shared = module_.shared.find(name);  // it takes room only in the kernels that use it
    if (shared == module_.shared.end()) text.refuse("unknown name " + name);
    return scopes_.front()[name] = constant(place(shared->second, kernel_.shared_bytes));
  }

  void compile_instruction(std::string mnemonic, Instruction in, Tokens& text) {
    auto read_operand = [&] {
      if (in.operands == std::size(in.operand)) text.refuse("too many operands");
      in.operand[in.operands++] = operand(text);
    };
    bool is_call_parameter = false;
    for (bool is_first = true; text.peek() != ";"; is_first = false, text.accept(",")) {
      if (text.accept("[")) {
        bool is_named = !text.peek().starts_with('%');
        read_operand();
        is_call_parameter = is_named && in.operand[in.operands - 1].bank == Operand::kRegister;
        if (text.accept("+")) in.offset = text.number();
        text.expect("]");
        continue;
      }
      bool is_list = text.accept("{");
      do read_operand();
      while (text.accept(is_list ? "," : "|"));
      if (is_list) text.expect("}");
      if (is_first) in.results = in.operands;
    }
    if (is_call_parameter && in.offset == 0 && in.operands == 2) mnemonic = "mov.b64", in.results = 1;
    else if (is_call_parameter) text.refuse("a call's parameter is not a scalar");
    if (!decode(mnemonic, in, kernel_)) text.refuse("unknown instruction " + mnemonic);
    kernel_.code.push_back(in);
  }

  const Module& module_;
  Kernel& kernel_;
  std::vector<Scope> scopes_;
  std::unordered_map<uint64_t, uint32_t> constants_;
};

Function read_function(Tokens& text) {
  Function function;
  auto read_parameters = [&] {
    if (!text.accept("(")) return;
    while (text.accept(".param")) function.parameters.push_back(read_variable(text)), text.accept(",");
    text.expect(")");
  };
  read_parameters();
  function.name = text.take();
  read_parameters();
  if (text.accept(".maxntid")) {
    function.max_threads = text.number();
    while (text.accept(",")) function.max_threads *= text.number();
  }
  if (text.accept(".minnctapersm")) text.number();
  if (text.accept(";")) return function;

  function.body = text;
  text.expect("{");
  for (int depth = 1; depth > 0;) {
    Name token = text.take();
    depth += (token == "{") - (token == "}");
  }
  return function;
}

void read_table(Tokens& text, Module& module, std::vector<char>& tables) {
  Variable table = read_variable(text);
  size_t bytes = tables.size(), at = module.tables[table.name] = place(table, bytes);
  tables.resize(bytes);
  text.expect("="), text.expect("{");
  for (; at < bytes && text.at_number(); text.accept(",")) tables[at++] = text.number();
  text.expect("}"), text.expect(";");
}

}  // namespace

void parse(std::string_view ptx, Program& program) {
  Module module;
  for (Tokens text(ptx); !text.peek().empty();) {
    text.accept(".visible");
    Name directive = text.take();
    if (directive == ".version" || directive == ".target" || directive == ".address_size") {
      text.take();
    } else if (directive == ".global") {
      read_table(text, module, program.tables);
    } else if (directive == ".shared") {
      Variable variable = read_variable(text);
      module.shared[variable.name] = variable;
      text.expect(";");
    } else if (directive == ".entry" || directive == ".func") {
      Function function = read_function(text);
      if (function.body && directive == ".entry") module.entries.push_back(function);
      else if (function.body) module.functions[function.name] = function;
    } else {
      text.refuse("unknown directive " + std::string(directive));
    }
  }
  Region tables{memory::reserve(program.tables.size()), program.tables.size(), program.tables.data()};
  for (const Function& entry : module.entries) {
    Kernel& kernel = program.kernels[std::string(entry.name)];
    kernel.tables = tables;
    Compiler(module, kernel).compile(entry);
  }
}

}  // namespace standin
