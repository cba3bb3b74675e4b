#pragma once

#include <map>
#include <mutex>

#include <karst/world.hpp>

#include "support/must.hpp"

namespace karst::test {

using Blobs = std::map<std::string, Bytes>;

/// A storage that a test can look into, damage, and make fail.
class TestStorage final : public Storage {
public:
    /// `reply` follows a commit that has landed.
    enum class Step { get, scan, commit, reply, acquire, release };

    TestStorage() = default;
    /// With the blobs of another, it is what a restart would find there.
    explicit TestStorage(Blobs start) : blobs(std::move(start)) {}

    Result<std::optional<Bytes>> get(std::string_view key) override {
        if (!passes(Step::get, key)) return away();
        const std::lock_guard lock(mutex_);
        const auto found = blobs.find(std::string(key));
        return found == blobs.end() ? std::nullopt : std::optional(found->second);
    }

    Result<> scan(std::string_view prefix, const Visitor& visit) override {
        if (!passes(Step::scan, prefix)) return away();
        for (const auto& [key, value] : under(prefix)) {
            if (auto visited = visit(key, value); !visited) return visited;
        }
        return {};
    }

    Result<> commit(std::span<const Write> writes, std::span<const Lease> leases) override {
        if (!passes(Step::commit, {})) return away();
        if (auto held = leases_->commit({}, leases); !held) return held;
        {
            const std::lock_guard lock(mutex_);
            last_writes.assign(writes.begin(), writes.end());
            for (const Write& write : writes) {
                blobs.erase(write.key);
                if (write.value) blobs[write.key] = *write.value;
            }
        }
        return passes(Step::reply, {}) ? Result<>{} : away();
    }

    Result<Lease> acquire(std::string_view name) override {
        if (!passes(Step::acquire, name)) return away();
        Result<Lease> lease = leases_->acquire(name);
        if (lease) given_[lease->name] = *lease;
        return lease;
    }

    Result<> release(const Lease& lease) override {
        return passes(Step::release, lease.name) ? leases_->release(lease) : away();
    }

    /// As if its holder had not been heard from for too long.
    void expire(const std::string& name) { must(leases_->release(given_.at(name))); }
    void expire_all() {
        for (const auto& [name, lease] : given_) expire(name);
    }

    Blobs under(std::string_view prefix) {
        const std::lock_guard lock(mutex_);
        const auto first = blobs.lower_bound(std::string(prefix));
        auto end = first;
        while (end != blobs.end() && end->first.starts_with(prefix)) ++end;
        return {first, end};
    }

    Blobs blobs;
    std::vector<Write> last_writes;
    /// Sees each step, on the thread that takes it, and fails it by saying no.
    std::function<bool(Step, std::string_view key)> gate;

private:
    static Error away() { return {ErrorCode::io, "the disk is away"}; }
    bool passes(Step step, std::string_view key) const { return !gate || gate(step, key); }

    std::mutex mutex_;
    std::unique_ptr<Storage> leases_ = make_memory_storage();
    std::map<std::string, Lease> given_;
};

inline constexpr auto nothing_passes = [](TestStorage::Step, std::string_view) { return false; };

/// Updates the world, and gives the messages of its events of one kind.
inline std::vector<std::string> next_events(World& world, SaveEvent::Kind kind,
                                            double seconds = 0) {
    world.update(seconds);
    std::vector<std::string> messages;
    for (const SaveEvent& event : world.events().saves) {
        if (event.kind == kind) messages.push_back(event.message);
    }
    return messages;
}

/// The hash of the world that a restart would find.
inline std::uint64_t hash_after_restart(const Layout& layout, const TestStorage& storage) {
    TestStorage copy(storage.blobs);
    return must(World::create(layout, {.storage = &copy})).hash();
}

inline Bytes bytes_from(std::string_view text) {
    const ByteView view = std::as_bytes(std::span(text));
    return {view.begin(), view.end()};
}

}  // namespace karst::test
