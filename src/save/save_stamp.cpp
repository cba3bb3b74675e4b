#include "save/save_stamp.hpp"

#include <chrono>

#include "core/hash.hpp"
#include "save/catalogue.hpp"

namespace karst::detail {

Storage::Write mark_write(const SaveStamp& mark) {
    return sealed(run_prefix + mark.shard, ByteWriter().fixed(mark.run).natural(mark.save).take());
}

Result<SaveStamp> read_mark(Storage& storage, const std::string& shard) {
    const auto content = read_sealed(storage, run_prefix + shard);
    if (!content && content.error().code != ErrorCode::corrupt_data) return content.error();
    if (!content || !*content) return SaveStamp{shard};
    ByteReader in(**content);
    return SaveStamp{shard, in.fixed(), in.natural()};
}

std::uint64_t next_run(const SaveStamp& last, bool is_unique) {
    const std::uint64_t run = hash_bytes(bytes_of(last.shard), last.run);
    const auto now = std::chrono::system_clock::now().time_since_epoch().count();
    return (is_unique ? combine(run, now) : run) | 1;
}

}  // namespace karst::detail
