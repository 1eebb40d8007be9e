// The equations of a gas that carries further densities: other gases, tracers and fuel.
//
// At each face, the equation of state is taken as linear: p = (γ − 1)(ρe + latent), where the latent energy
// is a sum over the densities. With that added to its energy, the gas there is ideal, and has an ideal gas's
// waves.
//
// Two gases must be mixed by volume, or the pressure would not stay even across a moving contact (Abgrall,
// 1996). A volume is not conserved, so a unit of it is carried as a density w, beside w times the excess of
// 1/(γ − 1). Only their ratio counts, and a source draws w back to 1.
#pragma once

#include "solver/physics/hot_air.hpp"
#include "solver/physics/ideal_gas.hpp"

namespace brink::solver {

template <int Dim, class Number, int Carried>
class Mixture {
 public:
  using Real = Number;
  using Ideal = IdealGas<Dim, Real>;
  static constexpr int dimensions = Dim;
  static constexpr int carried = Carried;
  static constexpr int first_carried = Dim + 2;
  static constexpr int variables = first_carried + Carried;
  static constexpr int mass = Ideal::mass;
  static constexpr int momentum = Ideal::momentum;
  static constexpr int energy = Ideal::energy;
  static constexpr bool takes_gases = Carried == most_carried;

  using State = std::array<Real, variables>;
  using Shares = std::array<Real, Carried>;
  using Frame = FaceFrame<Dim, variables>;

  struct Primitives : Primitive<Dim, Real> {
    Shares shares;
    Real gamma;     ///< of sound
    Real capacity;  ///< what other gases add to 1/(γ − 1)
  };

  /// A carried density's wave is like that of shear.
  struct Wave : WaveKind<Dim, Real> {
    Shares of_carried{};
    Real any_carried = 0;

    static Wave of_wave(int number) {
      if (number < first_carried) return {WaveKind<Dim, Real>::of_wave(number)};
      Wave kind{{.slot = number, .any_shear = 1}, {}, 1};
      kind.of_carried.at(number - first_carried) = 1;
      return kind;
    }
    static Wave of_variable(int slot) { return {WaveKind<Dim, Real>::of_variable(slot)}; }
  };

  struct Average : RoeAverage<Dim, Real> {
    static constexpr int size = RoeAverage<Dim, Real>::size + 6 + Carried;

    Real gamma;
    /// The latent energy for each unit of these.
    Real per_mass;
    Real per_volume;
    Real per_capacity;
    Real has_gases;
    Real stirring;  ///< the speed at which the two cells' gas is mixed
    Shares shares;

    template <int N>
    BRINK_PORTABLE Real& number() {
      constexpr int own = N - RoeAverage<Dim, Real>::size;
      if constexpr (own < 0) return RoeAverage<Dim, Real>::template number<N>();
      if constexpr (own >= 6) return shares[own - 6];
      return *std::array{
          &gamma, &per_mass, &per_volume, &per_capacity, &has_gases, &stirring}[smaller(larger(own, 0), 5)];
    }

    /// `variable(slot)` gives a state's.
    template <class Variable>
    [[nodiscard]] BRINK_PORTABLE Real latent(const Variable& variable) const {
      const Real sum = unfused_product(per_mass, variable(mass));
      if constexpr (!takes_gases) return sum;
      return multiply_add(per_capacity, variable(variables - 1),
                          multiply_add(per_volume, variable(variables - 2), sum));
    }

    /// At a contact, the waves of the volume and of entropy must get the same weights, to cancel.
    [[nodiscard]] BRINK_PORTABLE Real full_strength(const Wave& kind) const {
      Real own = 1;
      if constexpr (takes_gases) {
        for (const int slot : {volume_slot, capacity_slot})
          own = has_gases * kind.of_carried[slot] != 0 ? std::abs(shares[slot]) : own;
      }
      return kind.any_carried != 0 ? own : RoeAverage<Dim, Real>::full_strength(kind);
    }
  };

  explicit Mixture(const Medium& medium)
      : air_(medium.gamma, medium.is_hot),
        slope_(static_cast<Real>(medium.gamma - 1)),
        capacity_(static_cast<Real>(1 / (medium.gamma - 1))),
        least_capacity_(static_cast<Real>(1 / (medium.largest_gamma() - 1))),
        has_gases_(medium.gas_count > 0 ? 1 : 0),
        per_flame_energy_(medium.is_hot ? static_cast<Real>(1 / flame_energy) : 0) {
    for (int slot = 0; slot < medium.mass_slots; ++slot)
      roughness_weights_.at(slot) = static_cast<Real>(std::pow(0.618, slot + 1));  // so that no jumps cancel
    for (int slot = 0; slot < medium.gas_count; ++slot) {
      moles_.at(slot) = static_cast<Real>(medium.gases.at(slot).gas_constant / medium.gas_constant);
      capacities_.at(slot) = static_cast<Real>(1 / (medium.gases.at(slot).gamma - 1)) - capacity_;
      is_gas_.at(slot) = 1;
    }
  }

  [[nodiscard]] BRINK_PORTABLE Primitives primitive(const State& q) const {
    Primitives w;
    const Real heat = Ideal::split_energy(q, w);
    const Real volume = reciprocal(q[mass]);
    unrolled<Carried>([&]<int K>() { w.shares[K] = unfused_product(q[first_carried + K], volume); });
    Real slope = slope_;
    w.capacity = 0;
    if constexpr (takes_gases) {
      const Real ratio = unfused_product(q[first_carried + capacity_slot],
                                         reciprocal(larger(q[first_carried + volume_slot], Real(0.05))));
      w.capacity = has_gases_ * larger(ratio, Real(0.5) * least_capacity_ - capacity_);
      slope = w.capacity == 0 ? slope : reciprocal(capacity_ + w.capacity);
    }
    const Real specific = unfused_product(heat, volume);
    w.p = unfused_product(slope, heat) - unfused_product(q[mass], air_.loss(specific));
    w.gamma = 1 + (slope - air_.lost_slope(specific));
    return w;
  }

  /// Other gases in it are at one temperature.
  [[nodiscard]] BRINK_PORTABLE Primitives mixed(const Primitive<Dim, Real>& gas, const Shares& shares) const {
    Primitives w{gas, shares, 1 + slope_, 0};
    unrolled<Carried>([&]<int K>() { w.capacity += unfused_product(shares[K] * moles_[K], capacities_[K]); });
    w.capacity /= moles(w);
    return w;
  }

  [[nodiscard]] BRINK_PORTABLE State conserved(const Primitives& w) const {
    State q;
    const Real ideal = w.p / slope_ + unfused_product(w.p, w.capacity);
    Ideal::join_energy(w, ideal + unfused_product(w.rho, air_.stored(w.p / w.rho)), q);
    unrolled<Carried>([&]<int K>() { q[first_carried + K] = unfused_product(w.rho, w.shares[K]) + Real(0); });
    if constexpr (takes_gases) {
      if (has_gases_ == 0) return q;
      q[first_carried + volume_slot] = 1;
      q[first_carried + capacity_slot] = w.capacity + Real(0);
    }
    return q;
  }

  [[nodiscard]] BRINK_PORTABLE Real sound_speed(const Primitives& w) const { return w.sound_speed(w.gamma); }
  [[nodiscard]] BRINK_PORTABLE Real sound_speed(const State& q, Real /*p*/) const {
    return sound_speed(primitive(q));
  }
  [[nodiscard]] BRINK_PORTABLE Real mach(const Primitives& w) const { return w.mach(w.gamma); }
  /// At least.
  [[nodiscard]] BRINK_PORTABLE Real heat_per_pressure() const { return least_capacity_; }
  /// Its gas constant, over that of the problem's own gas.
  [[nodiscard]] BRINK_PORTABLE Real moles(const Primitives& w) const {
    Real sum = 1;
    unrolled<Carried>([&]<int K>() { sum += unfused_product(w.shares[K], moles_[K] - is_gas_[K]); });
    return sum;
  }
  template <class Variable>
  [[nodiscard]] BRINK_PORTABLE Real gauged_density(const Variable& variable) const {
    Real sum = variable(mass);
    unrolled<Carried>(
        [&]<int K>() { sum = multiply_add(roughness_weights_[K], variable(first_carried + K), sum); });
    // Gas that is to be stirred gets a negative one, which is always rough.
    return variable(energy) * per_flame_energy_ > variable(mass) ? -sum : sum;
  }

  template <class T>
  [[nodiscard]] BRINK_PORTABLE static T flux(int slot, T q, T normal_velocity, T p) {
    return Ideal::flux(slot, q, normal_velocity, p);
  }
  [[nodiscard]] BRINK_PORTABLE static State flux(const State& q, const Primitives& w) {
    State f;
    unrolled<variables>([&]<int V>() { f[V] = flux(V, q[V], w.velocity[0], w.p); });
    return f;
  }

  /// Gives the mass that crosses a face the shares of the cell that it leaves.
  BRINK_PORTABLE void carry_shares(const State& lower, const State& upper, State& flux) const {
    const bool leaves_lower = flux[mass] > 0;
    const Real volume_flux = flux[mass] * reciprocal(leaves_lower ? lower[mass] : upper[mass]);
    unrolled<Carried>([&]<int K>() {
      constexpr int slot = first_carried + K;
      if (roughness_weights_[K] != 0) flux[slot] = volume_flux * (leaves_lower ? lower[slot] : upper[slot]);
    });
  }

  /// Its linear equation of state gives both cells' pressures, so a contact between them has no sound.
  [[nodiscard]] BRINK_PORTABLE Average average(const State& a, const State& b, Real sound_a,
                                               Real sound_b) const {
    Primitives of_a;
    Primitives of_b;
    const Real energy_a = unfused_product(Ideal::split_energy(a, of_a), reciprocal(a[mass]));
    const Real energy_b = unfused_product(Ideal::split_energy(b, of_b), reciprocal(b[mass]));
    const Real lost = air_.mean_lost_slope(energy_a, energy_b);
    Real slope = slope_ - lost;

    Average mean{};
    mean.per_mass =
        (unfused_product(lost, energy_a + energy_b) - (air_.loss(energy_a) + air_.loss(energy_b))) *
        reciprocal(2 * slope);
    if constexpr (takes_gases) {
      of_a = primitive(a);
      of_b = primitive(b);
      const Real capacity = Real(0.5) * (of_a.capacity + of_b.capacity);
      const Real volumes = larger(a[first_carried + volume_slot] + b[first_carried + volume_slot], Real(0.1));
      slope = has_gases_ != 0 ? reciprocal(capacity_ + capacity) : slope;
      mean.per_capacity = -has_gases_ * (of_a.p + of_b.p) * reciprocal(volumes);
      mean.per_volume = -mean.per_capacity * capacity;
      mean.has_gases = has_gases_;
    }
    mean.gamma = 1 + slope;
    const Real excess = larger(energy_a, energy_b) * per_flame_energy_ - 1;
    mean.stirring = larger(sound_a, sound_b) * smaller(larger(excess, Real(0)), Real(0.4));
    const Real per_density = reciprocal(std::abs(a[mass]) + std::abs(b[mass]));
    unrolled<Carried>(
        [&]<int K>() { mean.shares[K] = (a[first_carried + K] + b[first_carried + K]) * per_density; });
    static_cast<RoeAverage<Dim, Real>&>(mean) = RoeAverage<Dim, Real>::of(a, b, sound_a, sound_b, mean.gamma);
    return mean;
  }

  template <class T>
  [[nodiscard]] BRINK_PORTABLE Projection<T> projection(const Average& mean, const Wave& wave) const {
    Projection<T> left = mean.template projection<T>(wave, mean.gamma);
    unrolled<Carried>([&]<int K>() {
      left.of_mass = multiply_add(T(-wave.of_carried[K]), T(mean.shares[K]), left.of_mass);
    });
    return left;
  }

  [[nodiscard]] BRINK_PORTABLE State sum_of_waves(const Average& mean, const State& strengths) const {
    const Conserved<Dim, Real> ideal = mean.sum_right_eigenvectors(strengths, mean.gamma);
    State sum;
    unrolled<first_carried>([&]<int V>() { sum[V] = ideal[V]; });
    unrolled<Carried>([&]<int K>() {
      sum[first_carried + K] = multiply_add(mean.shares[K], ideal[mass], strengths[first_carried + K]);
    });
    sum[energy] -= mean.latent([&](int slot) { return sum[slot]; });
    return sum;
  }

 private:
  /// In J/kg. No flame in air is hotter, because more fuel needs more air. So hotter gas is stirred into its
  /// neighbours, which also keeps its sound from shortening the steps.
  static constexpr double flame_energy = 3e6;

  HotAir<Real> air_;
  Real slope_;
  Real capacity_;
  Real least_capacity_;
  Real has_gases_;
  Real per_flame_energy_;
  Shares roughness_weights_{};  ///< 0 but for shares of the mass
  // Of the other gases, beside the problem's own.
  Shares is_gas_{};
  Shares moles_{};
  Shares capacities_{};
};

}  // namespace brink::solver
