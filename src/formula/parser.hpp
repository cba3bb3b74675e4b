#pragma once

#include <deque>

#include "formula/functions.hpp"
#include "formula/tokens.hpp"

namespace karst::detail::formula {

/// Reads formulas into terms, one after the other. Each sees the names of those before it.
class Parser {
public:
    static constexpr std::size_t max_bytes = 65'536, max_depth = 64, max_terms = 8192,
                                 max_octaves = 512, max_tokens = 200'000;

    struct Mistake {
        const char* place;  ///< In the text that was being read.
        Error error;
    };

    /// These, and all names and texts that it is given, must outlive it.
    Parser(const Surroundings& surroundings, Builder& builder);

    /// `is_fixed` keeps a formula from giving the name another value.
    void define(std::string_view name, Value value, bool is_fixed = false);
    /// After a mistake it reads nothing more.
    void read(std::string_view text);
    const std::optional<Mistake>& mistake() const { return mistake_; }
    void fail(const char* place, Error error);

    /// What the last text gave the name last. None if it gave it nothing.
    std::optional<Value> assigned(std::string_view name) const;
    bool has_assigned_any() const { return definitions_.size() > first_of_text_; }
    /// Takes back the names of the last text.
    void forget_last();

private:
    struct Definition {
        std::string_view name;
        Value value = {};
        bool is_fixed = false;
        bool is_implied = false;      ///< The density that follows from a height.
        const Token* body = nullptr;  ///< Of a function.
        std::vector<std::string_view> parameters = {};
    };
    /// Where the tokens in hand are: in a formula, or in the body of a function that it calls.
    struct Scope {
        std::size_t visible = SIZE_MAX;  ///< Of the definitions.
        std::span<const std::string_view> parameters = {};
        std::span<const Value> arguments = {};
    };

    void read_statement();
    void read_function(const Token& name);
    void check_result(const Token& name, Value value);
    void add(Definition definition);

    Value read_expression(int tightness = 0);
    Value read_operand();
    Value read_number(const Token& token);
    Value read_material(const Token& token);
    Value read_name(const Token& token);
    Value read_call(const Token& name);
    void read_argument(Call& call);
    Value expand(const Definition& function, const Call& call, const Token& name);

    const Token& take();
    bool take_if(std::string_view text);
    void expect(std::string_view text, std::string_view wanted);
    Value refuse(const Token& token, std::string message,
                 ErrorCode code = ErrorCode::invalid_argument);
    Value refuse_unexpected(const Token& token, std::string_view wanted);
    void check_size(const Token& token);
    const Definition* find(std::string_view name, bool is_function) const;

    const Surroundings& surroundings_;
    Builder& builder_;
    std::deque<std::vector<Token>> texts_;
    std::vector<Definition> definitions_;
    /// The definitions of each name as a value and as a function, in order.
    std::map<std::pair<std::string_view, bool>, std::vector<std::size_t>> meanings_;
    std::size_t first_of_text_ = 0;

    const Token* next_ = nullptr;
    Scope scope_;
    const Token* outer_call_ = nullptr;  ///< It has the blame for a mistake in a function's body.
    std::size_t depth_ = 0, tokens_read_ = 0;
    std::optional<Mistake> mistake_;
};

}  // namespace karst::detail::formula
