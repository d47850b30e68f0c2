"""From the precedents' single steps to plans, likely steps and candidate moves."""
