#include "c/hosts.hpp"

namespace karst::c_api {
namespace {

constexpr const char* storage_failed = "the host's storage failed";

template <class Entry>
std::vector<karst_write> entries_for_c(std::span<const Entry> entries) {
    return converted(entries, [](const Entry& entry) {
        return karst_write{bytes_for_c(entry.key), entry.value ? to_c(*entry.value) : karst_bytes{},
                           !entry.value};
    });
}

class HostStorage final : public Storage {
public:
    explicit HostStorage(const karst_storage& calls) : calls_(calls) {
        if (calls.get == nullptr || calls.scan == nullptr ||
            (calls.commit == nullptr && calls.transact == nullptr))
            refuse("the storage lacks one of its functions");
        if ((calls.acquire != nullptr) != (calls.release != nullptr) ||
            (calls.acquire != nullptr && calls.transact == nullptr))
            refuse("a storage with leases needs acquire, release and transact");
    }

    Result<std::optional<Bytes>> get(std::string_view key) override {
        std::optional<Bytes> value;
        const auto keep = [](void* context, karst_bytes bytes) {
            const auto* first = static_cast<const std::byte*>(bytes.data);
            static_cast<std::optional<Bytes>*>(context)->emplace(first, first + bytes.size);
        };
        if (auto done = io([&] { return calls_.get(calls_.user, bytes_for_c(key), keep, &value); });
            !done)
            return done.error();
        return value;
    }

    Result<> scan(std::string_view prefix, const Visitor& visit) override {
        struct Scanning {
            const Visitor& visitor;
            Result<> result;
        } scanning{visit};
        const auto pass_on = [](void* context, karst_bytes key, karst_bytes value) {
            auto& [visitor, result] = *static_cast<Scanning*>(context);
            if (result)
                result = visitor({static_cast<const char*>(key.data), key.size},
                                 {static_cast<const std::byte*>(value.data), value.size});
            return result ? KARST_OK : status_of(result.error().code);
        };
        const Result<> done =
            io([&] { return calls_.scan(calls_.user, bytes_for_c(prefix), pass_on, &scanning); });
        return scanning.result ? done : scanning.result;
    }

    Result<> commit(std::span<const Write> writes, std::span<const Lease> leases) override {
        if (calls_.transact != nullptr) return commit_if({}, writes, leases);
        const std::vector<karst_write> listed = entries_for_c(writes);
        return io([&] { return calls_.commit(calls_.user, listed.data(), listed.size()); });
    }

    Result<> commit_if(std::span<const Condition> conditions, std::span<const Write> writes,
                       std::span<const Lease> leases) override {
        if (calls_.transact == nullptr) return Storage::commit_if(conditions, writes, leases);
        const std::vector<karst_write> changes = entries_for_c(writes);
        const std::vector<karst_write> expected = entries_for_c(conditions);
        const std::vector<karst_lease> held = converted(leases, [](const Lease& lease) {
            return karst_lease{lease.name.c_str(), lease.token};
        });
        const karst_transaction transaction{sizeof transaction, changes.data(),  changes.size(),
                                            expected.data(),    expected.size(), held.data(),
                                            held.size()};
        return ask_host([&] { return calls_.transact(calls_.user, &transaction); }, storage_failed);
    }

    Result<Lease> acquire(std::string_view name) override {
        Lease lease{std::string(name)};
        if (calls_.acquire == nullptr) return lease;
        const auto call = [&] {
            return calls_.acquire(calls_.user, lease.name.c_str(), &lease.token);
        };
        if (auto taken = ask_host(call, storage_failed); !taken) return taken.error();
        return lease;
    }

    Result<> release(const Lease& lease) override {
        if (calls_.release == nullptr) return {};
        return io([&] { return calls_.release(calls_.user, lease.name.c_str(), lease.token); });
    }

private:
    /// For the functions whose every failure is damage or else `io`.
    static Result<> io(const std::function<karst_status()>& call) {
        Result<> done = ask_host(call, storage_failed);
        if (done || done.error().code == ErrorCode::corrupt_data) return done;
        return Error{ErrorCode::io, done.error().message};
    }

    karst_storage calls_;
};

}  // namespace

std::shared_ptr<Storage> storage_of(const karst_storage* calls) {
    return std::make_shared<HostStorage>(read(calls, "the storage"));
}

}  // namespace karst::c_api
