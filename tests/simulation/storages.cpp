#include "simulation/storages.hpp"

#include <algorithm>

#include "simulation/script.hpp"

namespace karst::simulation {

using StorageStep = test::TestStorage::Step;

Storages::Storages() {
    save.gate = [this](StorageStep step, std::string_view) {
        return passes(step, "save", is_save_away);
    };
    journal.gate = [this](StorageStep step, std::string_view) {
        return passes(step, "journal", is_journal_away);
    };
}

void Storages::begin_step(Fault fault, int at) {
    fault_ = fault;
    at_ = at;
    traffic_ = {};
    failures_.clear();
    calls_in_updates_.clear();
}

void Storages::heal() {
    fault_ = Fault::none;
    is_save_away = is_journal_away = false;
}

bool Storages::has_failed(const std::string& storage) const {
    return std::ranges::any_of(failures_, [&](const auto& it) { return it.starts_with(storage); });
}

bool Storages::passes(StorageStep step, const std::string& storage, bool is_away) {
    if (is_program_dead) return false;
    if (step == StorageStep::reply) {
        if (traffic_.commits++ != at_ || fault_ != Fault::lost_reply) return true;
        comment("  fault: commit ", at_ + 1, " lands in the ", storage, ", and reports failure");
        return fail(storage + ": lost reply");
    }
    static constexpr std::array names{"get", "scan", "commit", "reply", "acquire", "release"};
    const char* name = names[static_cast<std::size_t>(step)];
    if (is_in_update_) calls_in_updates_.push_back(storage + ": " + name);
    const int call = traffic_.calls++;
    if (is_away) return fail(storage + ": outage");
    const bool is_hit =
        fault_ == Fault::one_call ? call == at_ : fault_ == Fault::later_calls && call >= at_;
    if (!is_hit) return true;
    if (call == at_) {
        comment("  fault: storage call ", at_ + 1, " fails (", name, ", ", storage, ")",
                fault_ == Fault::later_calls ? ", and so do the rest of this step" : "");
    }
    return fail(storage + ": " + name);
}

bool Storages::fail(std::string kind) {
    failures_.push_back(std::move(kind));
    return false;
}

}  // namespace karst::simulation
