"""The modulus of convexity of L_p balls, and the remark that approximates the L₁ ball by one."""
