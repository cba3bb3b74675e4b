#include "formula/parser.hpp"

#include <array>
#include <utility>

#include <karst/parse_number.hpp>

#include "core/checks.hpp"

// A function is expanded by reading its body again with its arguments bound. It sees only what was
// defined before it, so none can call itself.
namespace karst::detail::formula {
namespace {

using Kind = Token::Kind;

constexpr int tightness_of_not = 2, tightness_of_minus = 6;

/// How tightly an operator of two numbers binds; 0 for any other token.
int tightness_of(const Token& token) {
    constexpr std::pair<std::string_view, int> operators[] = {
        {"or", 1}, {"and", 2}, {"<", 3}, {">", 3}, {"<=", 3}, {">=", 3}, {"==", 3},
        {"!=", 3}, {"+", 4},   {"-", 4}, {"*", 5}, {"/", 5},  {"^", 7}};
    for (const auto& [text, tightness] : operators) {
        if (token.text == text) return tightness;
    }
    return 0;
}

bool is_plain_name(const Token& token) {
    return token.kind == Kind::name && token.text != "not" && tightness_of(token) == 0;
}

std::string_view unquoted(const Token& token) {
    return token.text.substr(1, token.text.size() - 2);
}

/// Whether they differ by one letter that is wrong, missing or extra, or by two that are swapped.
bool is_one_slip_from(std::string_view typed, std::string_view meant) {
    const auto rest = std::ranges::mismatch(typed, meant);
    const std::string_view a(rest.in1, typed.end()), b(rest.in2, meant.end());
    if (a.empty() || b.empty()) return a.size() + b.size() == 1;
    return a.substr(1) == b.substr(1) || a.substr(1) == b || a == b.substr(1) ||
           (a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0] &&
            a.substr(2) == b.substr(2));
}

/// The result that a name was probably meant to be; empty if there is none.
std::string_view misspelt_result(std::string_view name) {
    constexpr std::array<std::string_view, 4> results{"height", "density", "material", "weight"};
    if (std::ranges::count(results, name) > 0) return {};
    for (const std::string_view result : results) {
        if (is_one_slip_from(name, result)) return result;
    }
    return {};
}

}  // namespace

Parser::Parser(const Surroundings& surroundings, Builder& builder)
    : surroundings_(surroundings), builder_(builder) {
    read(standard_definitions());
}

void Parser::define(std::string_view name, Value value, bool is_fixed) {
    add({name, value, is_fixed});
}

void Parser::add(Definition definition) {
    meanings_[{definition.name, definition.body != nullptr}].push_back(definitions_.size());
    definitions_.push_back(std::move(definition));
}

void Parser::forget_last() {
    for (; definitions_.size() > first_of_text_; definitions_.pop_back())
        meanings_[{definitions_.back().name, definitions_.back().body != nullptr}].pop_back();
}

const Parser::Definition* Parser::find(std::string_view name, bool is_function) const {
    const auto found = meanings_.find({name, is_function});
    if (found == meanings_.end()) return nullptr;
    const auto end = std::ranges::lower_bound(found->second, scope_.visible);
    return end == found->second.begin() ? nullptr : &definitions_[*(end - 1)];
}

std::optional<Value> Parser::assigned(std::string_view name) const {
    const Definition* found = find(name, false);
    if (found == nullptr || found < definitions_.data() + first_of_text_ || found->is_implied)
        return {};
    return found->value;
}

void Parser::read(std::string_view text) {
    first_of_text_ = definitions_.size();
    if (text.size() > max_bytes) {
        fail(text.data(),
             {ErrorCode::too_large, "the formula has " + std::to_string(text.size()) +
                                        " bytes; the limit is " + std::to_string(max_bytes)});
    }
    if (mistake_) return;
    next_ = texts_.emplace_back(tokens_of(text)).data();
    while (!mistake_ && next_->kind != Kind::end) {
        if (take_if(";")) continue;
        read_statement();
        if (!next_->starts_line && next_->text != ";")
            refuse_unexpected(*next_, "an operator or a new line");
    }
}

void Parser::read_statement() {
    const Token& name = take();
    if (!is_plain_name(name)) {
        refuse_unexpected(name, "a line such as \"height = 10\"");
        return;
    }
    if (take_if("(")) return read_function(name);
    expect("=", "\"=\" after the name");
    if (const Definition* known = find(name.text, false); known != nullptr && known->is_fixed)
        refuse(name, in_quotes(name.text) + " cannot be set; choose another name");
    if (const std::string_view meant = misspelt_result(name.text);
        !meant.empty() && std::ranges::count(texts_.back(), name.text, &Token::text) == 1) {
        refuse(name,
               in_quotes(name.text) + " is never read; did you mean " + in_quotes(meant) + "?");
    }
    const Value value = read_expression();
    check_result(name, value);
    if (mistake_) return;
    define(name.text, value);
    if (name.text != "height" || assigned("density")) return;
    const TermId above = builder_.make(Op::subtract, find("y", false)->value.term, value.term);
    add({.name = "density", .value = {above}, .is_implied = true});
}

void Parser::check_result(const Token& name, Value value) {
    const std::string word(name.text);
    if (word == "material" && !value.is_material)
        refuse(name, "material must be a name in quotes, layers, or an if between those");
    if (word != "height" && word != "density" && word != "weight") return;
    const Axes axes = builder_.axes(value.term);
    if (value.is_material) refuse(name, word + " must be a number, and not a material");
    if ((axes & (with_depth | with_slope)) != 0)
        refuse(name, word + " cannot rest on depth or slope; only material can");
    if (word != "density" && (axes & along_y) != 0) {
        refuse(name, word + " can rest only on x and z" +
                         (word == "height" ? "; set density for ground that varies with y" : ""));
    }
}

void Parser::read_function(const Token& name) {
    constexpr std::size_t max_parameters = 16;
    Definition function{name.text};
    do {
        const Token& parameter = take();
        if (!is_plain_name(parameter) ||
            std::ranges::count(function.parameters, parameter.text) > 0)
            refuse_unexpected(parameter, "a new name for a parameter");
        if (function.parameters.size() == max_parameters)
            refuse(parameter, "a function has 16 parameters at most", ErrorCode::too_large);
        function.parameters.push_back(parameter.text);
    } while (!mistake_ && take_if(","));
    expect(")", "\",\" or \")\"");
    expect("=", "\"=\" after the parameters");
    function.body = next_;
    // Once with a number that suits every use, to find its end and its mistakes.
    const std::vector<Value> ones(function.parameters.size(), {builder_.constant(1)});
    scope_ = {.parameters = function.parameters, .arguments = ones};
    read_expression();
    scope_ = {};
    if (!mistake_) add(std::move(function));
}

/// Reads on over the operators that bind more tightly than `tightness`.
Value Parser::read_expression(int tightness) {
    if (depth_ == max_depth) {
        return refuse(*next_, "the formula nests more than " + std::to_string(max_depth) + " deep",
                      ErrorCode::too_large);
    }
    ++depth_;
    Value left = read_operand();
    for (bool has_compared = false; !mistake_ && tightness_of(*next_) > tightness;) {
        const Token& sign = take();
        const int own = tightness_of(sign);
        if (own == 3 && std::exchange(has_compared, true))
            refuse(sign, "join two comparisons with \"and\"");
        const Value right = read_expression(sign.text == "^" ? own - 1 : own);
        if (left.is_material || right.is_material)
            refuse(sign, in_quotes(sign.text) + " takes numbers, and not a material");
        if (mistake_) break;
        const Result<TermId> term = apply_sign(sign.text, left.term, right.term, builder_);
        left = term ? Value{*term} : refuse(sign, term.error().message);
        check_size(sign);
    }
    --depth_;
    return left;
}

Value Parser::read_operand() {
    const Token& token = take();
    if (token.kind == Kind::number) return read_number(token);
    if (token.kind == Kind::quoted) return read_material(token);
    if (is_plain_name(token)) return take_if("(") ? read_call(token) : read_name(token);
    if (token.text == "(") {
        const Value inner = read_expression();
        expect(")", "an operator or \")\"");
        return inner;
    }
    if (token.text != "-" && token.text != "+" && token.text != "not")
        return refuse_unexpected(token, "a number, a name or \"(\"");
    const Value inner =
        read_expression(token.text == "not" ? tightness_of_not : tightness_of_minus);
    if (inner.is_material)
        return refuse(token, in_quotes(token.text) + " takes a number, and not a material");
    if (mistake_ || token.text == "+") return inner;
    const TermId term = token.text == "-"
                            ? builder_.negated(inner.term)
                            : *apply_sign("<=", inner.term, builder_.constant(0), builder_);
    check_size(token);
    return {term};
}

Value Parser::read_number(const Token& token) {
    const std::optional<double> number = parse_number<double>(token.text);
    if (!number || *number > 1e18)
        return refuse(token, in_quotes(token.text) + " is not a number of at most 1e18");
    const TermId term = builder_.constant(*number);
    check_size(token);
    return {term};
}

Value Parser::read_material(const Token& token) {
    const std::span names = surroundings_.materials;
    const auto found = std::ranges::find(names, unquoted(token));
    if (found != names.end())
        return {builder_.constant(static_cast<double>(found - names.begin() + 1)), true};
    std::string message = "there is no material " + in_quotes(unquoted(token));
    for (const std::string_view& name : names)
        message.append(&name == names.data() ? "; the palette has " : ", ").append(in_quotes(name));
    return refuse(token, message, ErrorCode::not_found);
}

Value Parser::read_name(const Token& token) {
    const auto parameter = std::ranges::find(scope_.parameters, token.text);
    if (parameter != scope_.parameters.end())
        return scope_.arguments[parameter - scope_.parameters.begin()];
    if (const Definition* found = find(token.text, false)) return found->value;
    if (find(token.text, true) != nullptr || is_built_in(token.text))
        return refuse(token, in_quotes(token.text) + " is a function; \"(\" must follow it");
    return refuse(token, "there is no value " + in_quotes(token.text) + " above this line",
                  ErrorCode::not_found);
}

Value Parser::read_call(const Token& name) {
    const Definition* function = find(name.text, true);
    if (function == nullptr && !is_built_in(name.text))
        return refuse(name, "there is no function " + in_quotes(name.text), ErrorCode::not_found);
    Call call{name.text};
    if (function == nullptr && name.text == "map") {
        const Token& map = take();
        if (map.kind != Kind::quoted) return refuse_unexpected(map, "a map's name in quotes");
        call.map = unquoted(map);
    } else if (next_->text != ")") {
        read_argument(call);
    }
    while (!mistake_ && take_if(",")) read_argument(call);
    expect(")", "an operator, \",\" or \")\"");
    if (mistake_) return {};
    if (function != nullptr) return expand(*function, call, name);
    const Result<Value> value = call_built_in(call, surroundings_, builder_);
    check_size(name);
    return value ? *value : refuse(name, value.error().message, value.error().code);
}

void Parser::read_argument(Call& call) {
    if (next_->kind != Kind::name || next_[1].text != "=") {
        call.arguments.push_back(read_expression());
        return;
    }
    const std::string_view option = take().text;
    take();
    const Value value = read_expression();
    call.options.emplace_back(option, value);
}

Value Parser::expand(const Definition& function, const Call& call, const Token& name) {
    const std::size_t count = function.parameters.size();
    if (auto checked = check_call(call, count, count); !checked)
        return refuse(name, checked.error().message);
    const Token* const resume = std::exchange(next_, function.body);
    const Token* const blamed = outer_call_;
    if (blamed == nullptr) outer_call_ = &name;
    const Scope outer =
        std::exchange(scope_, {static_cast<std::size_t>(&function - definitions_.data()),
                               function.parameters, call.arguments});
    const Value value = read_expression();
    scope_ = outer;
    outer_call_ = blamed;
    next_ = resume;
    return value;
}

const Token& Parser::take() {
    if (++tokens_read_ > max_tokens) {
        refuse(*next_,
               "with their functions written out, the formulas have more than " +
                   std::to_string(max_tokens) + " names, numbers and signs",
               ErrorCode::too_large);
    }
    return next_->kind == Kind::end ? *next_ : *next_++;
}

bool Parser::take_if(std::string_view text) {
    if (next_->text != text) return false;
    take();
    return true;
}

void Parser::expect(std::string_view text, std::string_view wanted) {
    if (!take_if(text)) refuse_unexpected(*next_, wanted);
}

void Parser::check_size(const Token& token) {
    const auto past = [&](std::size_t limit, const char* what) {
        refuse(token, "the formulas have more than " + std::to_string(limit) + what,
               ErrorCode::too_large);
    };
    if (builder_.term_count() > max_terms) past(max_terms, " different terms");
    if (builder_.octave_count() > max_octaves) past(max_octaves, " octaves of noise");
}

void Parser::fail(const char* place, Error error) {
    if (!mistake_) mistake_ = {place, std::move(error)};
}

Value Parser::refuse(const Token& token, std::string message, ErrorCode code) {
    fail((outer_call_ != nullptr ? *outer_call_ : token).text.data(), {code, std::move(message)});
    return {};
}

Value Parser::refuse_unexpected(const Token& token, std::string_view wanted) {
    if (token.kind == Kind::unclosed_quote) return refuse(token, "the quote is not closed");
    return refuse(token, "expected " + std::string(wanted) + ", but " +
                             (token.kind == Kind::end ? "the formula ends"
                                                      : "found " + in_quotes(token.text)));
}

}  // namespace karst::detail::formula
