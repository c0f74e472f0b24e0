# Writes more.json: further formulas on the same simulated tables. Run it in this folder.
library(lmerTest)
cases <- list(
  c("three.csv", "tackles ~ position * minutes + (1 | player) + (1 | match)"),
  c("three.csv", "sqrt(minutes) ~ 0 + position + I(tackles^2) + (1 | player)"),
  c("three.csv", "tackles ~ minutes + (1 | position / player)"),
  c("three.csv", "tackles ~ position * factor(minutes > 50) + (1 | player)"),
  c("slopes.csv", "jump ~ load + (load || player)"),
  c("slopes.csv", "jump ~ load + (load | player) + (1 | week)"),
  c("slopes.csv", "jump ~ load + week + (0 + load | player)")
)
found <- lapply(cases, function(case) {
  fit <- lmer(as.formula(case[2]), read.csv(case[1]), control = lmerControl("bobyqa"))
  t <- coef(summary(fit)); f <- anova(fit); v <- as.data.frame(VarCorr(fit))
  list(
    formula = jsonlite::unbox(case[2]), reml_criterion = jsonlite::unbox(REMLcrit(fit)),
    singular = jsonlite::unbox(isSingular(fit)),
    coefficients = list(term = rownames(t), estimate = t[, 1], se = t[, 2], df = t[, 3], p_value = t[, 5]),
    f_tests = list(term = rownames(f), f = f[["F value"]], df = f$DenDF, p_value = f[["Pr(>F)"]]),
    variances = list(second = v$var2, value = v$vcov)
  )
})
names(found) <- paste0(sapply(cases, `[`, 1), ":", seq_along(cases))
jsonlite::write_json(found, "more.json", digits = 8, pretty = TRUE)
