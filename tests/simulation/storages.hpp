#pragma once

#include <array>
#include <string>
#include <vector>

#include "support/test_storage.hpp"

namespace karst::simulation {

/// What goes wrong in one step.
enum class Fault {
    none,
    one_call,     ///< One call fails.
    later_calls,  ///< One call fails and all after it, as if the program had died there.
    lost_reply,   ///< A commit lands, and then reports failure.
};

/// How much a step asks of the storages.
struct Traffic {
    int calls = 0, commits = 0;
};

/// What outlasts the program, and the faults that are injected there.
class Storages {
public:
    Storages();
    Storages(const Storages&) = delete;
    Storages& operator=(const Storages&) = delete;

    /// `at` counts from 0: the commits for a lost reply, and otherwise all calls.
    void begin_step(Fault fault = Fault::none, int at = 0);
    /// Ends this step's fault and any outage.
    void heal();

    /// No job runs meanwhile, so any call of a storage is the game's thread's own.
    template <class Update>
    void run_update(const Update& update) {
        is_in_update_ = true;
        update();
        is_in_update_ = false;
    }
    /// Those of this step so far, in words.
    const std::vector<std::string>& calls_in_updates() const { return calls_in_updates_; }

    const Traffic& traffic() const { return traffic_; }
    /// The kinds of failure in this step so far, one for each call that failed.
    const std::vector<std::string>& failures() const { return failures_; }

    /// All that is stored, to tell whether any of it has changed.
    std::array<test::Blobs, 2> contents() const { return {save.blobs, journal.blobs}; }
    bool has_failed(const std::string& storage) const;

    test::TestStorage save, journal;
    bool is_save_away = false, is_journal_away = false;
    bool is_program_dead = false;  ///< If so, nothing reaches either, and that is no fault.

private:
    bool passes(test::TestStorage::Step step, const std::string& storage, bool is_away);
    bool fail(std::string kind);

    Fault fault_ = Fault::none;
    int at_ = 0;
    Traffic traffic_;
    bool is_in_update_ = false;
    std::vector<std::string> failures_, calls_in_updates_;
};

}  // namespace karst::simulation
