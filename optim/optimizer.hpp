// Optimizer: turns gradients into changes of the parameters.
//
//     Adam adam(model.parameters(), {.rate = 1e-3});
//     adam.zero_grad();
//     loss.backward();
//     adam.step();
#pragma once

#include <string>
#include <vector>

#include "autograd/ops.hpp"

namespace heed {

// A run of one parameter's elements, with the same run of its gradient and of the optimizer's state.
// Runs are short enough to stay in the cache, so an update written as several tensor operations still
// reads and writes main memory only once.
struct ParameterBlock {
    Tensor weight;
    Tensor gradient;            // to be read only
    std::vector<Tensor> state;  // one for each of the optimizer's state names; zero at first

    // Of the parameter that this is a run of: "decoder.output.bias", and its whole shape.
    const std::string& name() const { return weight.node()->name; }
    const Shape& parameter_shape() const { return weight.node()->shape; }
};

constexpr Index block_size = 8192;  // elements, at most, unless the optimizer needs whole tensors

// For an optimizer of your own, name its state and write update().
class Optimizer {
public:
    Optimizer(std::vector<NamedTensor> parameters, double rate, std::vector<std::string> state_names);
    Optimizer(Optimizer&&) = default;
    Optimizer& operator=(Optimizer&&) = default;
    virtual ~Optimizer() = default;

    void zero_grad() const;
    void step();  // from each parameter's grad(); frozen ones stay as they are

    double rate() const { return rate_; }
    void set_rate(double rate);

    // Steps taken, counting the one under way.
    Index steps() const { return steps_; }
    void set_steps(Index steps) { steps_ = steps; }

    // The live tensors, named like "decoder.output.bias.mean". With steps(), they are all that a
    // checkpoint needs: assign to them to restore it.
    std::vector<NamedTensor> state() const;

    const std::vector<NamedTensor>& parameters() const { return parameters_; }

    // Changes one block's weight and state in place. It runs under NoGrad, and on several threads at once.
    virtual void update(const ParameterBlock& block) const = 0;

    // For a rule that takes a norm or a mean, as LAMB does, return true: a block is then a whole parameter,
    // in its own shape.
    virtual bool needs_whole_tensors() const { return false; }

    // The block of parameters()[parameter] that starts at `offset` and has the shape of `gradient`.
    ParameterBlock block(std::size_t parameter, Index offset, const Tensor& gradient) const;

protected:
    // Checks for a constructor's options.
    static void require_fraction(std::string_view what, double value);  // at least 0, below 1
    static void require_positive(std::string_view what, double value);

private:
    std::vector<NamedTensor> parameters_;
    std::vector<Tensor> labelled_;  // the same weights, under the names given here
    std::vector<std::string> state_names_;
    std::vector<std::vector<Tensor>> state_;  // [parameter][state name]
    double rate_;
    Index steps_ = 0;
};

}  // namespace heed
