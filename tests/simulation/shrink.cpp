#include "simulation/shrink.hpp"

#include <algorithm>
#include <set>

namespace karst::simulation {
namespace {

class Shrinker {
public:
    Shrinker(Plan plan, Violation violation)
        : best_(std::move(plan)), violation_(std::move(violation)) {}

    Plan run() {
        attempt([](Plan&) {});
        simplify_setup();
        drop_operations();
        for (std::size_t length = best_.steps.size() / 2; length > 1; length /= 2)
            drop_stretches(length);
        while (drop_stretches(1)) {
        }
        drop_faults();
        simplify_setup();
        return best_;
    }

private:
    /// Keeps the change if the plan still fails, and cuts off what follows the failure.
    template <class Change>
    bool attempt(const Change& change) {
        Plan plan = best_;
        change(plan);
        const RunReport report = play_in_fork(plan, violation_.law);
        if (report.violations.empty() || !report.violations[0].is_like(violation_)) return false;
        plan.steps.resize(report.steps);
        best_ = std::move(plan);
        return true;
    }

    void simplify_setup() {
        if (best_.setup.clients > 0) attempt([](Plan& plan) { plan.setup.clients = 0; });
        for (bool Setup::* part : {&Setup::has_physics, &Setup::has_jobs, &Setup::has_journal,
                                   &Setup::is_shard, &Setup::pays}) {
            if (best_.setup.*part) attempt([&](Plan& plan) { plan.setup.*part = false; });
        }
    }

    /// Most kinds of operation have no part in a fault, so they go by the handful.
    void drop_operations() {
        for (const std::size_t handful : {16, 4}) {
            std::set<const Operation*> used;
            for (const Step& step : best_.steps) used.insert(step.operation);
            if (!best_.steps.empty()) used.erase(best_.steps.back().operation);
            while (!used.empty()) {
                std::set<const Operation*> dropped;
                while (!used.empty() && dropped.size() < handful)
                    dropped.insert(used.extract(used.begin()));
                attempt([&](Plan& plan) {
                    std::erase_if(plan.steps,
                                  [&](const Step& it) { return dropped.contains(it.operation); });
                });
            }
        }
    }

    bool drop_stretches(std::size_t length) {
        bool has_shrunk = false;
        for (std::size_t first = 0; first + length < best_.steps.size();) {
            const bool is_dropped = attempt([&](Plan& plan) {
                const auto begin = plan.steps.begin() + static_cast<std::ptrdiff_t>(first);
                plan.steps.erase(begin, begin + static_cast<std::ptrdiff_t>(length));
            });
            has_shrunk = has_shrunk || is_dropped;
            if (!is_dropped) first += length;
        }
        return has_shrunk;
    }

    void drop_faults() {
        for (std::size_t i = 0; i < best_.steps.size(); ++i) {
            if (best_.steps[i].fault != Fault::none)
                attempt([&](Plan& plan) { plan.steps[i].fault = Fault::none; });
        }
    }

    Plan best_;
    Violation violation_;
};

}  // namespace

Plan shrink(Plan plan, const Violation& violation) {
    return Shrinker(std::move(plan), violation).run();
}

}  // namespace karst::simulation
