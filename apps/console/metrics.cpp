#include "console/metrics.hpp"

#include <fmt/format.h>

namespace karst::console {

std::string metrics_of(game::Session& session) {
    std::string text;
    const auto add = [&](std::string_view name, std::string_view type, std::string_view help,
                         auto value) {
        text += fmt::format("# HELP karst_{0} {2}.\n# TYPE karst_{0} {1}\nkarst_{0} {3}\n", name,
                            type, help, value);
    };
    std::map<std::string, std::int64_t> stats = session.stats();
    using Counter = std::pair<std::string, std::string_view>;
    for (const auto& [name, help] :
         {Counter{"sent_bytes", "UDP payload sent"},
          Counter{"received_bytes", "UDP payload received"},
          Counter{"edits_sent", "Commands and deltas sent"}, Counter{"chunks_sent", "Chunks sent"},
          Counter{"requests", "Uses of tools that clients asked for"},
          Counter{"refusals", "Uses that were refused"},
          Counter{"repairs", "Times that a client asked for chunks"},
          Counter{"fetches", "Cells of far ground that clients asked for"}}) {
        add(name + "_total", "counter", help, stats[name]);
    }
    std::int64_t chunks = 0;
    for (const Volume& volume : session.world().volumes()) chunks += volume.stats().chunks;
    add("players", "gauge", "Players who have joined", stats["clients"]);
    add("backlog_age_seconds", "gauge", "Age of the oldest near chunk that a client is owed",
        static_cast<double>(stats["backlog_age_ms"]) / 1000);
    add("edited_chunks", "gauge", "Chunks that differ from the base", chunks);
    add("unsaved", "gauge", "1 while a change has yet to reach the save",
        session.world().stats().unsaved ? 1 : 0);
    add("resident_memory_bytes", "gauge", "Memory in use", game::resident_memory());

    const game::TickMeter& meter = session.hosting()->ticks();
    const auto [median, slow, worst] = meter.times();
    text +=
        "# HELP karst_tick_seconds Work in a tick; quantiles are of the last ten minutes.\n# TYPE "
        "karst_tick_seconds summary\n";
    for (const auto& [quantile, seconds] :
         {std::pair(0.5, median), std::pair(0.99, slow), std::pair(1.0, worst)}) {
        text += fmt::format("karst_tick_seconds{{quantile=\"{}\"}} {:.6f}\n", quantile, seconds);
    }
    return text + fmt::format("karst_tick_seconds_sum {:.6f}\nkarst_tick_seconds_count {}\n",
                              meter.total_seconds(), meter.ticks());
}

}  // namespace karst::console
