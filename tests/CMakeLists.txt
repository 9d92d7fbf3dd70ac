find_package(GTest REQUIRED)

propter_tests(base USES base)

propter_tests(term USES term)

propter_tests(ground USES ground)

propter_tests(data USES data)

propter_tests(problog USES problog)

propter_tests(foc USES foc)

propter_tests(causal USES causal)

propter_tests(search USES search)

propter_tests(circuit USES circuit)

propter_tests(compile USES compile)

propter_tests(sample USES sample compile)

propter_tests(neural USES neural)

propter_tests(stats USES stats)

propter_tests(report USES report)

propter_tests(tasks USES tasks)
