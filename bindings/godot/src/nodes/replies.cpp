#include "nodes/replies.hpp"

namespace karst::godot {

gd::Dictionary quiet_reply_of(const Error& error) {
    static constexpr std::array codes{
        "invalid_argument", "not_found",  "too_large",     "corrupt_data",
        "incompatible",     "io",         "not_authority", "out_of_reach",
        "not_allowed",      "too_soon",   "blocked",       "no_supply",
        "in_use",           "lease_lost", "conflict",      "not_loaded"};
    static_assert(codes.size() == static_cast<std::size_t>(ErrorCode::not_loaded) + 1);
    return gd::dictionary_of({{"ok", false},
                              {"code", codes.at(static_cast<std::size_t>(error.code))},
                              {"error", error.message}});
}

gd::Dictionary reply_of(const Error& error) {
    if (error.code == ErrorCode::invalid_argument) gd::print_error(error.message);
    return quiet_reply_of(error);
}

gd::Dictionary success(const gd::Dictionary& fields) {
    gd::Dictionary reply = gd::dictionary_of({{"ok", true}});
    reply.merge(fields);
    return reply;
}

gd::Dictionary reply_of(const Result<>& result) {
    return result ? success() : reply_of(result.error());
}

gd::Dictionary reply_of(const Result<EditResult>& result) {
    return reply_of(result, [](const EditResult& done) {
        gd::Dictionary fields = gd::dictionary_of({{"changed", done.changed},
                                                   {"dug", totals_of(done.dug)},
                                                   {"built", totals_of(done.built)},
                                                   {"fell", totals_of(done.fell)},
                                                   {"carved", totals_of(done.carved)}});
        if (!done.damage.empty()) fields.set("damage", gd::array_of(done.damage, std::identity()));
        if (done.is_uncounted) fields.set("uncounted", true);
        return fields;
    });
}

gd::Dictionary totals_of(const Amounts& amounts) {
    gd::Dictionary totals;
    for (const Amount& amount : amounts)
        totals.set(amount.name, total_voxels(amounts, amount.name));
    return totals;
}

void Options::fail(std::string message) {
    if (result_) result_ = Error{.message = std::move(message)};
}

Result<> Options::finish() const {
    for (const std::string& key : gd::items_of<std::string>(given_.keys())) {
        if (known_.contains(key)) continue;
        std::string message = "there is no option \"" + key + "\" here; there are:";
        for (const std::string& known : known_) message += " " + known;
        return Error{.message = message};
    }
    return result_;
}

std::optional<gd::Variant> Options::take(const char* key) {
    known_.emplace(key);
    if (given_.is_empty() || !given_.has(key)) return {};
    return given_.get(key);
}

}  // namespace karst::godot
