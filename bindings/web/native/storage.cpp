#include "storage.hpp"

#include "output.hpp"

namespace karst::web {
namespace {

class MirroredStorage final : public Storage {
public:
    explicit MirroredStorage(const Input& in) : commit_(in["commit"].value()) {
        for (const Input& entry : in["entries"].items()) {
            const Bytes key = entry["0"].bytes();
            const Write write{{reinterpret_cast<const char*>(key.data()), key.size()},
                              entry["1"].bytes()};
            granted(memory_->commit({&write, 1}, {}));
        }
    }

    Result<std::optional<Bytes>> get(std::string_view key) override { return memory_->get(key); }
    Result<> scan(std::string_view prefix, const Visitor& visit) override {
        return memory_->scan(prefix, visit);
    }
    Result<> commit(std::span<const Write> writes, std::span<const Lease> leases) override {
        if (auto done = memory_->commit(writes, leases); !done) return done;
        const Output changes = array_of(writes, [](const Write& write) -> Output {
            return std::vector<Output>{typed_array<std::uint8_t>(write.key), write.value};
        });
        commit_(changes.value);
        return {};
    }
    Result<Lease> acquire(std::string_view name) override { return memory_->acquire(name); }
    Result<> release(const Lease& lease) override { return memory_->release(lease); }

private:
    std::unique_ptr<Storage> memory_ = make_memory_storage();
    val commit_;
};

}  // namespace

std::unique_ptr<Storage> read_storage(const Input& in) {
    return in ? std::make_unique<MirroredStorage>(in) : nullptr;
}

}  // namespace karst::web
