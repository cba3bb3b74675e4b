// Saves a world into the game's own store, here a map, and opens it again.
#include <iostream>
#include <map>
#include <mutex>

#include <karst/world.hpp>

class MapStorage final : public karst::Storage {
public:
    karst::Result<std::optional<karst::Bytes>> get(std::string_view key) override {
        const std::lock_guard lock(mutex_);
        const auto found = blobs_.find(key);
        return found != blobs_.end() ? std::optional(found->second) : std::nullopt;
    }

    karst::Result<> scan(std::string_view prefix, const Visitor& visit) override {
        const std::lock_guard lock(mutex_);
        for (auto it = blobs_.lower_bound(prefix);
             it != blobs_.end() && it->first.starts_with(prefix); ++it) {
            if (auto visited = visit(it->first, it->second); !visited) return visited;
        }
        return {};
    }

    // A real store does all of the writes or none, and returns once they are on the disk.
    karst::Result<> commit(std::span<const Write> writes,
                           std::span<const Lease> /*leases*/) override {
        const std::lock_guard lock(mutex_);
        for (const auto& [key, value] : writes) {
            blobs_.erase(key);
            if (value) blobs_.emplace(key, *value);
        }
        return {};
    }

private:
    std::mutex mutex_;
    std::map<std::string, karst::Bytes, std::less<>> blobs_;
};

int main() {
    const karst::Layout layout{.volumes = {{.name = "field"}}};
    MapStorage storage;
    {
        auto world = karst::World::create(layout, {.storage = &storage});
        if (!world || !world->edit(karst::Dig{{karst::Sphere{{}, 3}}}) || !world->save()) return 1;
    }
    const auto world = karst::World::create(layout, {.storage = &storage});
    if (!world || world->sample({0, -2, 0})->solid()) return 1;
    std::cout << "the hole is still there\n";
}
