"""The works that a methods section cites, by how its text cites them."""

import re

REFERENCES = {
    "Beal et al., 2002": "Beal, M. J., Ghahramani, Z., & Rasmussen, C. E. (2002). The infinite "
    "hidden Markov model. Advances in Neural Information Processing Systems, 14, 577\u2013584.",
    "Cohen, 1960": "Cohen, J. (1960). A coefficient of agreement for nominal scales. Educational "
    "and Psychological Measurement, 20(1), 37\u201346.",
    "Dekker et al., 2007": "Dekker, D., Krackhardt, D., & Snijders, T. A. B. (2007). Sensitivity "
    "of MRQAP tests to collinearity and autocorrelation conditions. Psychometrika, 72(4), "
    "563\u2013581.",
    "Efron & Tibshirani, 1993": "Efron, B., & Tibshirani, R. J. (1993). An introduction to the "
    "bootstrap. Chapman & Hall.",
    "Fox et al., 2011": "Fox, E. B., Sudderth, E. B., Jordan, M. I., & Willsky, A. S. (2011). A "
    "sticky HDP-HMM with application to speaker diarization. The Annals of Applied Statistics, "
    "5(2A), 1020\u20131056.",
    "Guo, 2017": "Guo, X. (2017). Discovering a domain knowledge representation for image "
    "grouping: Multimodal data modeling, fusion, and interactive learning [Doctoral dissertation, "
    "Rochester Institute of Technology].",
    "Teh et al., 2006": "Teh, Y. W., Jordan, M. I., Beal, M. J., & Blei, D. M. (2006). "
    "Hierarchical Dirichlet processes. Journal of the American Statistical Association, 101(476), "
    "1566\u20131581.",
    "Van Gael et al., 2008": "Van Gael, J., Saatci, Y., Teh, Y. W., & Ghahramani, Z. (2008). Beam "
    "sampling for the infinite hidden Markov model. Proceedings of the 25th International "
    "Conference on Machine Learning, 1088\u20131095.",
    "Vehtari et al., 2021": "Vehtari, A., Gelman, A., Simpson, D., Carpenter, B., & B\u00fcrkner, "
    "P.-C. (2021). Rank-normalization, folding, and localization: An improved R-hat for assessing "
    "convergence of MCMC. Bayesian Analysis, 16(2), 667\u2013718.",
    "Westfall & Young, 1993": "Westfall, P. H., & Young, S. S. (1993). Resampling-based multiple "
    "testing: Examples and methods for p-value adjustment. Wiley.",
    "Wilson, 1927": "Wilson, E. B. (1927). Probable inference, the law of succession, and "
    "statistical inference. Journal of the American Statistical Association, 22(158), "
    "209\u2013212.",
}


def references_for(text: str) -> list[str]:
    """Those that the text cites, in alphabetical order."""
    return [reference for cited, reference in REFERENCES.items() if cited in text]


def software_citation(software: str) -> str:
    """`software` is from `versions`, which names this release first."""
    name, version = re.split(r",? ", software)[:2]
    return f"{name} (Version {version}) [Computer software]."
