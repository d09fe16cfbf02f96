// gpscope._engine: the C++ library as it is, on NumPy arrays. The estimators in gpscope/ are built on it.

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <mutex>
#include <optional>

#include "gpscope/gpscope.hpp"
#include "interruption.hpp"

namespace gpscope::python {
namespace {

namespace py = pybind11;
using Array = py::array_t<double, py::array::c_style | py::array::forcecast>;
using Stop = const std::stop_token&;

std::span<const double> valuesOf(const Array& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

PointArray pointsOf(const Array& array) {
  return {valuesOf(array), static_cast<std::size_t>(array.shape(1))};
}

/// The array takes the values over, without a copy.
Array arrayOf(std::vector<double> values) {
  using Values = std::vector<double>;
  auto owned = std::make_unique<Values>(std::move(values));
  const py::capsule owner(owned.get(), [](void* held) { delete static_cast<Values*>(held); });
  const Values& kept = *owned.release();
  return Array(std::ssize(kept), kept.data(), owner);
}

/// Returns the result of `work`, called through runInterruptibly().
auto interruptibly(auto work) {
  std::optional<std::invoke_result_t<decltype(work), Stop>> result;
  runInterruptibly([&](Stop stop) { result.emplace(work(stop)); });
  return std::move(*result);
}

/// Python's threads may share it: they take turns.
class SharedModel {
 public:
  explicit SharedModel(GaussianProcess model) : model_(std::move(model)) {}

  /// For what never changes once it is fitted.
  const GaussianProcess& fitted() const { return model_; }

  template <class Member, class... Arguments>
  auto compute(Member member, const Arguments&... arguments) {
    return interruptibly([&](Stop stop) {
      const std::scoped_lock lock(turn_);
      return (model_.*member)(arguments..., stop);
    });
  }

 private:
  GaussianProcess model_;
  std::mutex turn_;
};

std::unique_ptr<SharedModel> share(auto make) { return std::make_unique<SharedModel>(interruptibly(make)); }

void bindSettings(const py::module_& module) {
  py::class_<DeviceSettings>(module, "DeviceSettings").def(py::init<std::string, int, int, std::string>());
  py::class_<FitSettings>(module, "FitSettings")
      .def(py::init())
      .def_readwrite("kernel", &FitSettings::kernel)
      .def_readwrite("noise", &FitSettings::noise)
      .def_readwrite("mean", &FitSettings::mean)
      .def_readwrite("optimizer", &FitSettings::optimizer)
      .def_readwrite("seed", &FitSettings::seed)
      .def_readwrite("steps", &FitSettings::steps)
      .def_readwrite("rate", &FitSettings::rate)
      .def_readwrite("input_names", &FitSettings::inputNames)
      .def_readwrite("date_inputs", &FitSettings::dateInputs)
      .def_readwrite("target_name", &FitSettings::targetName)
      .def_readwrite("more_target_names", &FitSettings::moreTargetNames)
      .def_readwrite("class_names", &FitSettings::classNames);
  py::class_<Hyperparameter>(module, "Hyperparameter")
      .def_readonly("name", &Hyperparameter::name)
      .def_readonly("value", &Hyperparameter::value)
      .def_readonly("fixed", &Hyperparameter::fixed);
}

void bindMakers(py::module_& module) {
  module.def("fit", [](const Array& x, const Array& y, const Array& noiseSd, FitSettings settings,
                       const DeviceSettings& device) {
    settings.noiseSd = valuesOf(noiseSd);
    return share([&, points = pointsOf(x), targets = valuesOf(y)](Stop stop) {
      return GaussianProcess::fit(points, targets, settings, device, stop);
    });
  });
  module.def("load", [](const std::string& path, const DeviceSettings& device) {
    return share([&](Stop) { return GaussianProcess::load(path, device); });
  });
  module.def("parse", [](const std::string& text, const DeviceSettings& device) {
    return share([&](Stop) { return GaussianProcess::parse(text, device); });
  });
}

void bindModel(const py::module_& module) {
  using Process = GaussianProcess;
  py::class_<SharedModel>(module, "Model")
      .def("mean", [](SharedModel& model,
                      const Array& x) { return arrayOf(model.compute(&Process::mean, pointsOf(x))); })
      .def("predict",
           [](SharedModel& model, const Array& x) {
             auto [mean, functionSd, observationSd] = model.compute(&Process::predict, pointsOf(x));
             return std::tuple(arrayOf(std::move(mean)), arrayOf(std::move(functionSd)),
                               arrayOf(std::move(observationSd)));
           })
      .def("probabilities",
           [](SharedModel& model, const Array& x) {
             return arrayOf(model.compute(&Process::probabilities, pointsOf(x)));
           })
      .def("covariance",
           [](SharedModel& model, const Array& x) {
             return arrayOf(model.compute(&Process::covariance, pointsOf(x)));
           })
      .def("sample",
           [](SharedModel& model, const Array& x, int count, std::uint64_t seed) {
             return arrayOf(model.compute(&Process::sample, pointsOf(x), count, seed));
           })
      .def("log_likelihood", [](SharedModel& model) { return model.compute(&Process::logLikelihood); })
      .def("likelihood_at",
           [](SharedModel& model, const Array& values, bool withGradient) {
             auto [logarithm, gradient] =
                 model.compute(&Process::likelihoodAt, valuesOf(values), withGradient);
             return std::pair(logarithm, arrayOf(std::move(gradient)));
           })
      .def("device", [](const SharedModel& model) { return model.fitted().device(); })
      .def("solver", [](const SharedModel& model) { return model.fitted().solver(); })
      .def("save",
           [](const SharedModel& model, const std::string& path) {
             runInterruptibly([&](Stop) { model.fitted().save(path); });
           })
      .def("text", [](const SharedModel& model) { return py::bytes(model.fitted().text()); })
      .def("settings", [](const SharedModel& model) { return model.fitted().settings(); })
      .def("hyperparameters", [](const SharedModel& model) { return model.fitted().hyperparameters(); })
      .def("categories",
           [](const SharedModel& model, std::size_t input) { return model.fitted().categories(input); })
      .def("notes", [](const SharedModel& model) { return model.fitted().notes(); });
}

}  // namespace
}  // namespace gpscope::python

PYBIND11_MODULE(_engine, module) {
  module.attr("version") = GPSCOPE_VERSION;
  pybind11::register_exception<gpscope::InputError>(module, "InputError", PyExc_ValueError);
  pybind11::register_exception<gpscope::ComputeError>(module, "ComputeError", PyExc_RuntimeError);
  gpscope::python::registerExitHandler();
  gpscope::python::bindSettings(module);
  gpscope::python::bindModel(module);
  gpscope::python::bindMakers(module);
}
