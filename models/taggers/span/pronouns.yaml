# Words that stand for somebody named earlier.
[he, him, his, she, her, hers, they, them, their, theirs, hes, shes, it, its, 他, 她, 它, 牠, 他们, 她们, 他們, 她們, 他俩, 她俩, ta, 其]
