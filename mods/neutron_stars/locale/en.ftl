frontier-deposit-neutronium = Neutronium { $percent }%
