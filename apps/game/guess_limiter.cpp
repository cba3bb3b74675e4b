#include "game/guess_limiter.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <utility>

namespace karst::game {

std::string GuessLimiter::source_of(std::string_view address) {
    std::string host(address.substr(0, address.rfind(':')));
    if (!host.starts_with('[')) return host;
    host = host.substr(1, host.find_first_of("%]") - 1);
    // A socket for both kinds shows an IPv4 address as ::ffff:192.0.2.1.
    if (host.find('.') != std::string::npos) return host.substr(host.rfind(':') + 1);
    std::array<char, 16> bits = {};
    if (inet_pton(AF_INET6, host.c_str(), bits.data()) != 1) return host;
    return {bits.data(), 8};
}

void GuessLimiter::advance_to(double time) {
    const double seconds = time - std::exchange(time_, time);
    all_tries_ = std::max(0.0, all_tries_ - seconds * of_all.per_second);
    for (auto& [source, tries] : tries_) tries -= seconds * of_each_source.per_second;
    std::erase_if(tries_, [](const auto& entry) { return entry.second <= 0; });
}

double GuessLimiter::recent_tries(const std::string& source) const {
    const auto found = tries_.find(source);
    return found != tries_.end() ? found->second : 0;
}

bool GuessLimiter::allows(const std::string& source) const {
    return all_tries_ + 1 <= of_all.burst && recent_tries(source) + 1 <= of_each_source.burst;
}

void GuessLimiter::count(const std::string& source) {
    ++all_tries_;
    ++tries_[source];
}

void GuessLimiter::forgive(const std::string& source) {
    all_tries_ = std::max(0.0, all_tries_ - 1);
    if (const auto found = tries_.find(source); found != tries_.end() && --found->second <= 0)
        tries_.erase(found);
}

}  // namespace karst::game
