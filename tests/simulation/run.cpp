#include "simulation/run.hpp"

#include <unistd.h>

#include "simulation/fork.hpp"
#include "simulation/laws/law.hpp"
#include "simulation/operations/table.hpp"
#include "simulation/script.hpp"

namespace karst::simulation {
namespace {

/// Seconds after which a step counts as hung.
constexpr unsigned longest_step = 240;

class Run {
public:
    Run(const Setup& setup, const std::string& only_law, RunReport& report)
        : game_(setup), seen_(observe(game_, {})), report_(report) {
        for (const LawEntry& entry : laws()) {
            if (only_law.empty() || entry.name == only_law)
                laws_.emplace_back(entry.name, entry.make());
        }
    }

    void take(const Step& step, bool is_last) {
        alarm(longest_step);
        ++report_.steps;
        std::optional<Twin> twin;
        if (step.fault != Fault::none || game_.storages.is_save_away ||
            game_.storages.is_journal_away)
            twin = twin_of(step);
        if (twin && twin->traffic.calls == 0) twin.reset();

        const Traffic traffic = twin ? twin->traffic : Traffic{};
        const int places = step.fault == Fault::lost_reply ? traffic.commits : traffic.calls;
        game_.storages.begin_step(step.fault, static_cast<int>(step.seed % std::max(places, 1)));
        perform(step);
        count(step);

        const Observation before = std::exchange(seen_, observe(game_, seen_));
        const Transition transition{game_, game_.outcome, before, seen_, twin, is_last};
        for (const auto& [name, law] : laws_) {
            try {
                law->check(transition);
            } catch (Violation& violation) {
                violation.law = name;
                throw;
            }
        }
    }

private:
    void perform(const Step& step) {
        const test::Blobs before =
            game_.setup.is_storage_broken ? game_.storages.save.blobs : test::Blobs{};
        game_.outcome = {};
        Choices choose(step.seed, seen_.targets);
        step.operation->play(game_, choose);
        if (game_.setup.is_storage_broken) game_.storages.save.blobs = before;
    }

    Twin twin_of(const Step& step) {
        return in_fork([&] {
            print_script(false);
            game_.storages.begin_step();
            game_.storages.heal();
            perform(step);
            Twin twin{game_.storages.traffic(), game_.outcome.answers,
                      game_.outcome.changed_by_update};
            if (twin.traffic.calls > 0) twin.after = observe(game_, seen_);
            return twin;
        });
    }

    void count(const Step& step) {
        const std::string name(step.operation->name);
        ++report_.operations[name];
        if (game_.outcome.has_error) ++report_.refusals[name];
        for (const std::string& failure : game_.storages.failures()) ++report_.faults[failure];
    }

    Game game_;
    Observation seen_;
    std::vector<std::pair<std::string_view, std::unique_ptr<Law>>> laws_;
    RunReport& report_;
};

void describe(const Setup& setup) {
    comment(setup.has_jobs ? "A job system" : "No workers", ", ",
            setup.has_physics ? "toy physics" : "no physics", ", a chunk budget of ",
            setup.chunk_budget, " bytes, ", setup.clients, " clients",
            setup.has_journal ? ", a journal" : "", setup.is_shard ? ", as shard west" : "");
    if (setup.pays) comment("The game pays from its events");
}

}  // namespace

RunReport play(const Plan& plan, const std::string& law) {
    describe(plan.setup);
    RunReport report;
    try {
        Run run(plan.setup, law, report);
        for (const Step& step : plan.steps) run.take(step, &step == &plan.steps.back());
    } catch (const Violation& violation) {
        report.violations = {violation};
    } catch (const std::runtime_error& error) {
        report.violations = {{"a sound call succeeds", error.what()}};
    }
    alarm(0);
    return report;
}

RunReport play_in_fork(const Plan& plan, const std::string& law) {
    try {
        return in_fork([&] { return play(plan, law); });
    } catch (const Violation& violation) {
        return {.steps = plan.steps.size(), .violations = {violation}};
    }
}

}  // namespace karst::simulation
