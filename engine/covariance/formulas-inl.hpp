// Every kernel's formula and derivatives, written once for SIMD lanes, CUDA threads and plain doubles.
//
// This file has no include guard: it is included once for each instruction set, inside a namespace that
// has already seen covariance/program.hpp and defines
//   GPSCOPE_FORMULA   the attributes of a function
//   Native, kParts    the machine's number type, and how many of them to work on together
//   splat, exponential, squareRoot, logOnePlus, sinPi, minimum, maximum   on Native
//   fractionOfProduct   a b less the nearest integer, with one rounding.
//
// A `Pairs` argument supplies the points: row(input) and column(input) return a Pack.

/// Several independent entries. Together they hide each other's latency and share the branches.
struct alignas(sizeof(Native)) Pack {
  Native part[kParts];  // NOLINT(*-avoid-c-arrays): std::array drops a vector type's alignment

  Pack() = default;
  GPSCOPE_FORMULA Pack(double value) {  // NOLINT(*-member-init)
    for (Native& each : part) each = splat(value);
  }
};

#define GPSCOPE_EACH_PART(signature, expression)                  \
  GPSCOPE_FORMULA Pack signature {                                \
    Pack result{};                                                \
    for (int i = 0; i < kParts; ++i) result.part[i] = expression; \
    return result;                                                \
  }
GPSCOPE_EACH_PART(operator+(const Pack & a, const Pack & b), a.part[i] + b.part[i])
GPSCOPE_EACH_PART(operator-(const Pack & a, const Pack & b), a.part[i] - b.part[i])
GPSCOPE_EACH_PART(operator*(const Pack & a, const Pack & b), a.part[i] * b.part[i])
GPSCOPE_EACH_PART(operator/(const Pack & a, const Pack & b), a.part[i] / b.part[i])
GPSCOPE_EACH_PART(minimum(const Pack& a, const Pack& b), minimum(a.part[i], b.part[i]))
GPSCOPE_EACH_PART(maximum(const Pack& a, const Pack& b), maximum(a.part[i], b.part[i]))
GPSCOPE_EACH_PART(exponential(const Pack& a), exponential(a.part[i]))
GPSCOPE_EACH_PART(squareRoot(const Pack& a), squareRoot(a.part[i]))
GPSCOPE_EACH_PART(logOnePlus(const Pack& a), logOnePlus(a.part[i]))
GPSCOPE_EACH_PART(sinPi(const Pack& a), sinPi(a.part[i]))
GPSCOPE_EACH_PART(fractionOfProduct(const Pack& a, const Pack& b), fractionOfProduct(a.part[i], b.part[i]))
#undef GPSCOPE_EACH_PART

// Each term is variance × f(s), where s sums one share for each input: r² for most kinds.

/// The difference is taken before any scaling, so that a large offset costs no digits.
template <class Pairs>
GPSCOPE_FORMULA Pack difference(const KernelAxis& axis, const Pairs& pairs) {
  return pairs.row(axis.input) - pairs.column(axis.input);
}

template <class Pairs>
GPSCOPE_FORMULA Pack distanceShare(const KernelAxis& axis, const Pairs& pairs) {
  const Pack scaled = difference(axis, pairs) * axis.scale;
  return scaled * scaled;
}

/// The difference in turns, less the whole ones. It keeps every digit however many those are, since the
/// rounding of the difference is recovered too.
template <class Pairs>
GPSCOPE_FORMULA Pack phase(const KernelAxis& axis, double frequency, const Pairs& pairs) {
  const Pack rounded = difference(axis, pairs);
  const Pack row = rounded + pairs.column(axis.input);
  const Pack lost = (pairs.row(axis.input) - row) + ((row - rounded) - pairs.column(axis.input));
  return fractionOfProduct(rounded, frequency) + lost * frequency;
}

template <class Pairs>
GPSCOPE_FORMULA Pack periodicShare(const KernelAxis& axis, double frequency, const Pairs& pairs) {
  const Pack scaled = sinPi(phase(axis, frequency, pairs)) * axis.scale;
  return scaled * scaled;
}

template <class Pairs>
GPSCOPE_FORMULA Pack linearShare(const KernelAxis& axis, const Pairs& pairs) {
  return (pairs.row(axis.input) - axis.centre) * axis.scale *
         ((pairs.column(axis.input) - axis.centre) * axis.scale);
}

template <class Pairs>
GPSCOPE_FORMULA Pack sumOfShares(const KernelFactor& factor, const KernelAxis* allAxes, const Pairs& pairs) {
  const KernelAxis* axes = allAxes + factor.firstAxis;
  Pack sum = 0.0;
  if (factor.kind == TermKind::periodic) {
    for (int i = 0; i < factor.axisCount; ++i) sum = sum + periodicShare(axes[i], factor.shape, pairs);
  } else if (factor.kind == TermKind::linear) {
    for (int i = 0; i < factor.axisCount; ++i) sum = sum + linearShare(axes[i], pairs);
  } else {
    for (int i = 0; i < factor.axisCount; ++i) sum = sum + distanceShare(axes[i], pairs);
  }
  return minimum(sum, 1e300);  // an infinite distance would make 0 × ∞ below
}

struct Profile {
  Pack value = 0.0;       ///< f(s)
  Pack slope = 0.0;       ///< df/ds
  Pack byLogAlpha = 0.0;  ///< df/d(log alpha)
};

GPSCOPE_FORMULA Profile profile(const KernelFactor& factor, const Pack& s) {
  switch (factor.kind) {
    case TermKind::rbf:
    case TermKind::periodic: {
      const double rate = factor.kind == TermKind::rbf ? -0.5 : -2.0;
      const Pack decay = exponential(s * rate);
      return {decay, decay * rate};
    }
    case TermKind::matern12: {
      const Pack r = squareRoot(s);
      const Pack decay = exponential(0.0 - r);
      // The slope is unbounded at r = 0, where every share that it multiplies is zero.
      return {decay, decay * -0.5 / maximum(r, 1e-100)};
    }
    case TermKind::matern32: {
      const Pack r = squareRoot(s * 3.0);
      const Pack decay = exponential(0.0 - r);
      return {(r + 1.0) * decay, decay * -1.5};
    }
    case TermKind::matern52: {
      const Pack r = squareRoot(s * 5.0);
      const Pack decay = exponential(0.0 - r);
      return {(r + 1.0 + s * (5.0 / 3)) * decay, (r + 1.0) * decay * (-5.0 / 6)};
    }
    case TermKind::rq: {
      const Pack u = minimum(s * (0.5 / factor.shape), 1e300);
      const Pack logarithm = logOnePlus(u);
      const Pack value = exponential(logarithm * -factor.shape);
      const Pack reciprocal = 1.0 / (u + 1.0);
      return {value, value * reciprocal * -0.5, value * (u * reciprocal - logarithm) * factor.shape};
    }
    case TermKind::linear: return {s};
    case TermKind::constant: break;
  }
  return {1.0};
}

template <class Pairs>
GPSCOPE_FORMULA Pack factorValue(const KernelFactor& factor, const KernelAxis* axes, const Pairs& pairs) {
  return profile(factor, sumOfShares(factor, axes, pairs)).value * factor.variance;
}

template <class Pairs>
GPSCOPE_FORMULA Pack covariance(const KernelProgram& program, const Pairs& pairs) {
  Pack sum = 0.0;
  Pack product = 1.0;
  for (int i = 0; i < program.factorCount; ++i) {
    product = product * factorValue(program.factors[i], program.axes, pairs);
    if (program.factors[i].productEnd == 1) {
      sum = sum + product;
      product = 1.0;
    }
  }
  return sum;
}

/// The sum of the shares, from the squared norms of two scaled points and minus their product.
GPSCOPE_FORMULA Pack distanceFromProduct(const Pack& norms, const Pack& negatedProduct) {
  return maximum(norms + negatedProduct * 2.0, 0.0);
}

/// Of a kernel of one term.
GPSCOPE_FORMULA Pack covarianceFromProduct(const KernelFactor& factor, const Pack& norms,
                                           const Pack& negatedProduct) {
  return profile(factor, distanceFromProduct(norms, negatedProduct)).value * factor.variance;
}

/// Adds weight × d(factor)/d(log parameter) to the slot of each of the factor's parameters. `s` is the sum of
/// its shares.
template <class Pairs, class Sums>
GPSCOPE_FORMULA void addFactorGradient(const KernelFactor& factor, const KernelAxis* allAxes,
                                       const Pairs& pairs, const Pack& s, const Pack& weight, Sums& sums) {
  const Profile f = profile(factor, s);
  const Pack scaledWeight = weight * factor.variance;
  sums.add(factor.varianceSlot, scaledWeight * f.value);
  if (factor.kind == TermKind::linear) return;
  if (factor.kind == TermKind::rq) sums.add(factor.shapeSlot, scaledWeight * f.byLogAlpha);

  // A share is proportional to 1 / length², so its derivative by log length is -2 × itself.
  const Pack byShare = scaledWeight * f.slope * -2.0;
  const KernelAxis* axes = allAxes + factor.firstAxis;
  const bool hasOneLength = factor.axisCount > 0 && axes[0].slot == axes[factor.axisCount - 1].slot;
  if (hasOneLength && factor.kind != TermKind::periodic) return sums.add(axes[0].slot, byShare * s);
  for (int i = 0; i < factor.axisCount; ++i) {
    const KernelAxis& axis = axes[i];
    if (factor.kind == TermKind::periodic) {
      constexpr double kHalfPi = 1.5707963267948966;
      const Pack turns = difference(axis, pairs) * factor.shape;
      sums.add(axis.slot, byShare * periodicShare(axis, factor.shape, pairs));
      sums.add(factor.shapeSlot, byShare * sinPi(phase(axis, factor.shape, pairs) * 2.0) * turns *
                                     (kHalfPi * axis.scale * axis.scale));
    } else {
      sums.add(axis.slot, byShare * distanceShare(axis, pairs));
    }
  }
}

/// addGradient() for a kernel of one term, and scaled points whose last input is their squared norm.
template <class Pairs, class Sums>
GPSCOPE_FORMULA void addGradientFromProduct(const KernelProgram& program, const Pairs& pairs,
                                            const Pack& negatedProduct, const Pack& weight, Sums& sums) {
  const KernelFactor& factor = *program.factors;
  const Pack s =
      distanceFromProduct(pairs.row(factor.axisCount) + pairs.column(factor.axisCount), negatedProduct);
  addFactorGradient(factor, program.axes, pairs, s, weight, sums);
}

/// Adds weight × d(covariance)/d(log parameter) to every parameter's slot, by sums.add(slot, Pack).
template <class Pairs, class Sums>
GPSCOPE_FORMULA void addGradient(const KernelProgram& program, const Pairs& pairs, const Pack& weight,
                                 Sums& sums) {
  int productBegin = 0;
  for (int i = 0; i < program.factorCount; ++i) {
    const int productEnd = i + program.factors[i].productEnd;
    Pack cofactor = weight;
    for (int other = productBegin; other < productEnd; ++other) {
      if (other != i) cofactor = cofactor * factorValue(program.factors[other], program.axes, pairs);
    }
    const KernelFactor& factor = program.factors[i];
    addFactorGradient(factor, program.axes, pairs, sumOfShares(factor, program.axes, pairs), cofactor, sums);
    if (productEnd == i + 1) productBegin = productEnd;
  }
}
