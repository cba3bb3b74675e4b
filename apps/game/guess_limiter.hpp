#pragma once

#include <map>
#include <string>
#include <string_view>

namespace karst::game {

/// Says when a stranger may try a password. Times are seconds on the caller's clock.
class GuessLimiter {
public:
    struct Rate {
        double burst, per_second;
    };
    static constexpr Rate of_each_source{3, 0.5}, of_all{16, 4};

    /// What tries are counted by: of HOST:PORT in numbers, the IPv4 address or the first 64 bits
    /// of the IPv6 one, since one machine has all that begin with those.
    static std::string source_of(std::string_view address);

    void advance_to(double time);

    /// The tries of a source that time has not yet made up for.
    double recent_tries(const std::string& source) const;
    bool allows(const std::string& source) const;
    void count(const std::string& source);
    /// Takes back a try that was right.
    void forgive(const std::string& source);

private:
    std::map<std::string, double> tries_;
    double all_tries_ = 0, time_ = 0;
};

}  // namespace karst::game
