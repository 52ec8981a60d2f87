# Values reported by Musca, Rousset & Ans, "Creating false memories in humans with an artificial
# neural network: Implications for theories of memory consolidation".
candidates: 4325000
base_size: 3000
simulation:
  list: {f: 33160, df_effect: 1, df_error: 22, mse: 0.000005, p: 0.0001}  # p is an upper bound
behaviour:
  list: {f: 4.517, df_effect: 1, df_error: 68, mse: 9.868, p: 0.0372}
  group: {f: 0.370, df_effect: 1, df_error: 68}
  group:list: {f: 0.088, df_effect: 1, df_error: 68}
