#include "save/run_mark.hpp"

#include <chrono>

#include "core/hash.hpp"
#include "save/catalogue.hpp"

namespace karst::detail {

Storage::Write mark_write(const RunMark& mark) {
    return sealed(run_prefix + mark.shard, ByteWriter().fixed(mark.run).natural(mark.save).take());
}

Result<RunMark> read_mark(Storage& storage, const std::string& shard) {
    const auto content = read_sealed(storage, run_prefix + shard);
    if (!content && content.error().code != ErrorCode::corrupt_data) return content.error();
    if (!content || !*content) return RunMark{shard};
    ByteReader in(**content);
    return RunMark{shard, in.fixed(), in.natural()};
}

std::uint64_t next_run(const RunMark& last, bool is_unique) {
    const std::uint64_t run = hash_bytes(bytes_of(last.shard), last.run);
    const auto now = std::chrono::system_clock::now().time_since_epoch().count();
    return (is_unique ? combine(run, now) : run) | 1;
}

}  // namespace karst::detail
